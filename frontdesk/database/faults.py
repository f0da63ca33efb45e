"""Tells a database's passing faults from our own mistakes."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager

import sqlalchemy as sa

from frontdesk.domain.errors import FrontdeskError


class Unavailable(FrontdeskError):
    """The database cannot be reached or written just now. Trying again later may work."""

    def __init__(
        self, message: str, public: str = "The database is not available just now. Try again."
    ) -> None:
        super().__init__(message)
        self.public = public
        """What a caller is told. The message itself names paths and hosts, and is for the log."""


class Busy(Exception):
    """A write cannot begin without waiting."""


@contextmanager
def reported(place: str) -> Iterator[None]:
    """Raises `Unavailable` for a passing fault of the database at that place."""
    try:
        yield
    except sqlite3.OperationalError as error:
        raise _unavailable(place, error) from None
    except sa.exc.DBAPIError as error:
        if error.connection_invalidated or isinstance(error, sa.exc.OperationalError | sa.exc.InterfaceError):
            raise _unavailable(place, error.orig) from None
        raise


def _unavailable(place: str, error: BaseException | None) -> Unavailable:
    return Unavailable(f"The database at {place} is not available: {str(error).strip().splitlines()[0]}")
