"""Sends each alert to each of its targets, gathered with whatever else waits for that target."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import Any

import sqlalchemy as sa

from frontdesk.database.engine import lock
from frontdesk.database.inserting import insert_new
from frontdesk.database.outbox import waiting
from frontdesk.database.tables.workflows import alert_deliveries, alerts
from frontdesk.services import Services
from frontdesk.workflows import notifier
from frontdesk.workflows.alert_wording import URGENT, message
from frontdesk.workflows.phrasebook import phrasebook
from frontdesk.workflows.queues import Failure, Queue, Rows
from frontdesk.workflows.targets import Target, targets_for

UNROUTED = alerts.c.routed_at.is_(None)

_STILL_NEWS = timedelta(days=1)
"""An older alert that has only ever waited in the console is not sent when a first target is set."""
_BATCH = 500
_LONGEST_MESSAGE = 30_000
_OWN = alert_deliveries.c.alert_id == alerts.c.id


class AlertWorker:
    queue = Queue(
        alert_deliveries, alert_deliveries.c.target, (5, 15, 30, 60, 120, 300), endless=True, gathers=_BATCH
    )

    def __init__(self, services: Services, targets: Sequence[Target]) -> None:
        self._services, self._targets = services, {each.id: each for each in targets}

    def serves(self, lane: str) -> bool:
        return lane in self._targets

    def name(self, lane: str) -> str:
        return f"An alert to {self._targets[lane].name}"

    def route(self, connection: sa.Connection, now: datetime) -> None:
        """Gives each new alert a delivery for each of its targets."""
        business, targets = self._services.business, list(self._targets.values())
        lock(connection, "alert routing")
        new = sa.select(*alerts.c["id", "kind", "location", "created_at", "dismissed_at"]).where(UNROUTED)
        new = new.add_columns(sa.exists().where(_OWN).label("was_routed"))
        rows = connection.execute(new.order_by(alerts.c.id).limit(_BATCH).with_for_update(of=alerts)).all()
        quiet_until = {each.id: self._quiet_until(connection, each, now) for each in targets}
        deliveries = [
            waiting(now)
            | {"alert_id": row.id, "target": target.id}
            | {"due_at": now if row.kind in URGENT else quiet_until[target.id]}
            for row in rows
            if row.kind not in business.alerts.muted
            and row.dismissed_at is None
            and (row.was_routed or row.created_at > now - _STILL_NEWS)
            for target in targets_for(row.location, targets, business)
        ]
        if deliveries:
            connection.execute(insert_new(connection.dialect.name, alert_deliveries), deliveries)
        connection.execute(
            alerts.update().where(alerts.c.id.in_([row.id for row in rows])).values(routed_at=now)
        )

    def route_again(self, connection: sa.Connection) -> None:
        """A URL that has been corrected is a new target. It gets what reached nobody at the old one."""
        lost = sa.select(alert_deliveries.c.alert_id).where(
            alert_deliveries.c.status == "waiting", alert_deliveries.c.target.not_in(self._targets)
        )
        reached = sa.exists().where(_OWN, alert_deliveries.c.status == "done")
        connection.execute(alerts.update().where(alerts.c.id.in_(lost), ~reached).values(routed_at=None))

    async def attempt(self, lane: str, rows: Rows) -> dict[str, Any]:
        query = sa.select(alerts).where(alerts.c.id.in_([row.alert_id for row in rows]))
        if found := await self._services.database.read(lambda connection: connection.execute(query).all()):
            try:
                await notifier.in_thread(self._send, self._targets[lane], found)
            except Failure as failure:
                # Even a refusal that sounds final can be mended at the other end.
                raise Failure(str(failure)) from None
        return {}

    def gave_up(self, connection: sa.Connection, row: sa.Row[Any], failure: Failure) -> None:
        """Never: its queue is endless."""

    def send_test(self, target: Target) -> None:
        business = self._services.business
        say = phrasebook(business.language)
        title = say("alerts.subject", business=business.name, title=say("alerts.test_title"))
        body = f"{say('alerts.test')}\n\n{self._services.public_url}/console"
        notifier.send(notifier.plugin_for(target.url, business.name), title, body)

    def _send(self, target: Target, found: Rows) -> None:
        business, console = self._services.business, f"{self._services.public_url}/console"
        plugin = notifier.plugin_for(target.url, business.name)
        room = min(plugin.body_maxlen or _LONGEST_MESSAGE, _LONGEST_MESSAGE)
        title, body = message(found, business, console, room=room, verbatim=target.is_mail)
        notifier.send(plugin, title, body, urgent=any(each.kind in URGENT for each in found))

    def _quiet_until(self, connection: sa.Connection, target: Target, now: datetime) -> datetime:
        last = sa.select(sa.func.max(alert_deliveries.c.tried_at)).where(
            alert_deliveries.c.target == target.id
        )
        tried_at: datetime | None = connection.scalar(last)
        pause = timedelta(seconds=self._services.business.alerts.gather_seconds)
        return max(now, min(tried_at, now) + pause) if tried_at else now
