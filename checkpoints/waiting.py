"""How much waits: for a process, for a decision, or for staff."""

from datetime import datetime

import sqlalchemy as sa

from frontdesk.database.tables.conversations import approvals, threads, turns


def waiting(connection: sa.Connection, now: datetime) -> dict[str, int]:
    kinds = {
        "turns": turns.c.finished_at.is_(None),
        "approvals": sa.and_(approvals.c.status == "pending", approvals.c.expires_at > now),
        "handovers": threads.c.staff_wanted_until > now,
    }
    return {
        kind: connection.execute(sa.select(sa.func.count()).where(wanted)).scalar_one()
        for kind, wanted in kinds.items()
    }
