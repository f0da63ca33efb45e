"""When the scheduled workflows are due, by the business's wall clock."""

from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from zoneinfo import ZoneInfo

import sqlalchemy as sa

from frontdesk.database.engine import lock
from frontdesk.database.outbox import queue_run
from frontdesk.database.tables.access import properties
from frontdesk.domain.business import WEEKDAYS, Business, Weekday

DAILY_ANALYSIS, WEEKLY_REPORT = "daily_analysis", "weekly_report"


@dataclass(frozen=True)
class Schedule:
    workflow: str
    enabled: bool
    zone: ZoneInfo
    time: time
    weekday: Weekday | None = None

    def last(self, now: datetime) -> datetime:
        return max(moment for moment in self._around(now) if moment <= now)

    def next(self, now: datetime) -> datetime:
        return min(moment for moment in self._around(now) if moment > now)

    def _around(self, now: datetime) -> list[datetime]:
        """A time that daylight saving skips falls an hour later. One that it repeats counts once."""
        days = (now.astimezone(self.zone).date() + timedelta(days=offset) for offset in range(-8, 9))
        return [
            datetime.combine(day, self.time, self.zone).astimezone(UTC)
            for day in days
            if self.weekday in (None, WEEKDAYS[day.weekday()])
        ]


def schedules_of(business: Business) -> list[Schedule]:
    daily, weekly = business.workflows.daily_analysis, business.workflows.weekly_report
    return [
        Schedule(DAILY_ANALYSIS, daily.enabled, business.timezone, daily.time),
        Schedule(WEEKLY_REPORT, weekly.enabled, business.timezone, weekly.time, weekly.weekday),
    ]


def day_before(moment: datetime, zone: ZoneInfo) -> date:
    return moment.astimezone(zone).date() - timedelta(days=1)


def queue_due(connection: sa.Connection, schedules: list[Schedule], now: datetime) -> None:
    """Queues the newest run of each that has fallen due since it was switched on, or last queued."""
    lock(connection, "schedules")
    for schedule in schedules:
        name = f"schedule {schedule.workflow}"
        since = connection.scalar(sa.select(properties.c.value).filter_by(name=name))
        missed = since is not None and schedule.last(now) > datetime.fromisoformat(since)
        if since is not None and (missed or not schedule.enabled):
            connection.execute(properties.delete().filter_by(name=name))
        if schedule.enabled and (since is None or missed):
            connection.execute(properties.insert(), {"name": name, "value": now.isoformat()})
        if schedule.enabled and missed:
            day = day_before(schedule.last(now), schedule.zone).isoformat()
            queue_run(connection, schedule.workflow, day, now=now, day=day)
