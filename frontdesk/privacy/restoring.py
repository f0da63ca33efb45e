"""A restore goes back in time, but must undo no erasure and no revocation."""

from contextlib import suppress
from datetime import datetime

import sqlalchemy as sa

from frontdesk.database.inserting import insert_new
from frontdesk.database.rows import each_row
from frontdesk.database.tables.access import properties, revoked_tokens, staff_keys, tombstones
from frontdesk.database.tables.conversations import threads
from frontdesk.database.tables.rooms import bookings
from frontdesk.domain.errors import Missing
from frontdesk.privacy.identities import identities
from frontdesk.privacy.people import erase, gather
from frontdesk.privacy.search import Search
from frontdesk.privacy.tombstones import Tombstones

_SECRET = sa.select(properties.c.value).where(properties.c.name == "signing_secret")


def carry_over(current: sa.Connection, restored: sa.Connection, now: datetime) -> bool:
    """From the newer database, if it is the same business's. Returns whether anyone was erased."""
    if current.scalar(_SECRET) != restored.scalar(_SECRET):
        return False
    for table in (revoked_tokens, tombstones):
        for row in each_row(current, sa.select(table)):
            restored.execute(insert_new(restored.dialect.name, table), row)
    for key in current.execute(sa.select(staff_keys).where(staff_keys.c.revoked_at.is_not(None))):
        restored.execute(staff_keys.update().filter_by(digest=key.digest).values(revoked_at=key.revoked_at))
    linked = set(restored.scalars(sa.select(bookings.c.id).where(bookings.c.link_digest.is_not(None))))
    for reference in linked & set(current.scalars(sa.select(bookings.c.id).filter_by(link_digest=None))):
        restored.execute(bookings.update().filter_by(id=reference).values(link_digest=None))
    search = Search(restored)
    people = {name for each in identities(search) for name in (each.owner, each.record) if name}
    people.update(restored.scalars(sa.select(threads.c.owner)))
    erased = False
    for person in sorted(filter(Tombstones.load(restored).name, people)):
        # Missing once they have gone with another of the person's records.
        with suppress(Missing):
            erase(search, gather(search, person), now)
            erased = True
    return erased
