"""Alerts as the console lists them."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any, Literal

import sqlalchemy as sa
from pydantic import BaseModel, Field

from frontdesk.checkpoints.paging import Page, page
from frontdesk.database.tables.workflows import alert_deliveries, alerts
from frontdesk.domain.business import Business
from frontdesk.domain.errors import Missing
from frontdesk.workflows.alert_wording import word
from frontdesk.workflows.targets import Target


class Alert(BaseModel):
    id: int
    kind: str
    title: str
    text: str
    link: str = Field(description="Within the console.", examples=["#/inbox/complaint/3"])
    location: str | None
    thread_id: str | None
    facts: dict[str, Any]
    created_at: datetime
    dismissed_at: datetime | None
    delivery: Literal["none", "sending", "delivered"] = Field(description="`none`: only the console has it.")
    problem: str | None = Field(description="Why a target does not have it yet.")


def listed(
    connection: sa.Connection,
    business: Business,
    targets: Sequence[Target],
    dismissed: bool,
    after: str | None,
    limit: int,
) -> Page[Alert]:
    showing = alerts.c.dismissed_at.is_(None)
    query = sa.select(alerts).where(~showing if dismissed else showing)
    rows = page(connection, query, (alerts.c.created_at, alerts.c.id), lambda row: row, after, limit)
    theirs = sa.select(alert_deliveries).where(alert_deliveries.c.alert_id.in_(row.id for row in rows.items))
    deliveries, names = connection.execute(theirs).all(), {each.id: each.name for each in targets}

    def as_alert(row: sa.Row[Any]) -> Alert:
        own = [each for each in deliveries if each.alert_id == row.id]
        owed = [each for each in own if each.status == "waiting" and each.target in names]
        problems = [f"{names[each.target]}: {each.problem}" for each in owed if each.problem]
        delivery = (
            "sending" if owed else "delivered" if any(each.status == "done" for each in own) else "none"
        )
        state = {"delivery": delivery, "problem": " ".join(problems) or None}
        return Alert.model_validate(row._asdict() | vars(word(row, business)) | state)

    return Page(items=[as_alert(row) for row in rows.items], next=rows.next)


def dismiss(connection: sa.Connection, alert_id: int, now: datetime) -> None:
    first_time = sa.func.coalesce(alerts.c.dismissed_at, sa.literal(now, alerts.c.dismissed_at.type))
    if not connection.execute(
        alerts.update().filter_by(id=alert_id).values(dismissed_at=first_time)
    ).rowcount:
        raise Missing(f"There is no alert {alert_id}.", "unknown_alert")


def dismiss_all(connection: sa.Connection, now: datetime, up_to: int | None) -> None:
    seen = alerts.c.id <= up_to if up_to else sa.true()
    connection.execute(alerts.update().where(seen).filter_by(dismissed_at=None).values(dismissed_at=now))
