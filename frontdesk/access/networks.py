"""Where a visitor writes from. Unlike a token or a name, it cannot be had afresh for nothing."""

import ipaddress

import sqlalchemy as sa

from frontdesk.database.tables.conversations import threads
from frontdesk.domain.caller import Caller


def network_at(address: str) -> str:
    """One IPv6 subscriber has a whole /64 to choose from."""
    try:
        six = ipaddress.IPv6Address(address)
    except ValueError:
        return address
    return str(six.ipv4_mapped or int(six) >> 64)


def network_of(connection: sa.Connection, visitor: Caller) -> str | None:
    """The digest of the one that they last wrote from."""
    theirs = sa.select(threads.c.network).where(
        threads.c.owner == visitor.key, threads.c.network.is_not(None)
    )
    network: str | None = connection.scalar(theirs.order_by(threads.c.updated_at.desc()).limit(1))
    return network
