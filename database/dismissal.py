from datetime import datetime

import sqlalchemy as sa

from database.tables.workflows import alerts


def dismiss_alerts(connection: sa.Connection, now: datetime, **equal: str) -> None:
    """An alert leaves the inbox with what it was about."""
    showing = alerts.update().filter_by(**equal).where(alerts.c.dismissed_at.is_(None))
    connection.execute(showing, {"dismissed_at": now})
