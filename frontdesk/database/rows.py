"""Reads a query of any size at flat memory."""

from collections.abc import Iterator
from typing import Any

import sqlalchemy as sa

_BATCH = 500


def each_row(connection: sa.Connection, query: sa.Select[Any]) -> Iterator[dict[str, Any]]:
    return (row._asdict() for row in connection.execute(query.execution_options(yield_per=_BATCH)))
