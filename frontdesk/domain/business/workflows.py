"""What `frontdesk.toml` says about workflows and alerts."""

import re
from datetime import time
from typing import Annotated, Any, Literal, get_args

from pydantic import BeforeValidator, Field, PositiveInt

from frontdesk.domain.business.section import Section

Notice = Literal[
    "approval",
    "handover",
    "unknown_write",
    "urgent_ticket",
    "safety",
    "booking_made",
    "booking_moved",
    "booking_cancelled",
]
AlertKind = (
    Notice | Literal["negative_feedback", "negative_share", "weekly_report", "workflow_failed", "mail_failed"]
)

Weekday = Literal["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"]
WEEKDAYS: tuple[Weekday, ...] = get_args(Weekday)


def _time_of_day(value: Any) -> time:
    if isinstance(value, time) and value.tzinfo is None:
        return value
    if not (found := re.fullmatch(r"([01]?[0-9]|2[0-3]):([0-5][0-9])(:00)?", str(value).strip())):
        raise ValueError(f'"{value}" is not a time of day; write it as "09:00"')
    return time(int(found[1]), int(found[2]))


def _weekday(value: Any) -> Weekday:
    written = str(value).strip().lower()
    if day := next((day for day in WEEKDAYS if written in (day, day[:3])), None):
        return day
    raise ValueError(f'"{value}" is not a weekday; write it as "monday"')


TimeOfDay = Annotated[time, BeforeValidator(_time_of_day)]


class DailyAnalysis(Section):
    enabled: bool = True
    time: TimeOfDay = _time_of_day("09:00")
    threshold: float = Field(0.3, ge=0, le=1)
    """Staff are alerted when more than this share of the day's feedback is negative."""
    fewest_answers: PositiveInt = 5
    """A day with less feedback than this alerts nobody."""


class WeeklyReport(Section):
    enabled: bool = True
    weekday: Annotated[Weekday, BeforeValidator(_weekday)] = "monday"
    time: TimeOfDay = _time_of_day("09:00")


class NegativeFeedbackAlert(Section):
    enabled: bool = True


class Workflows(Section):
    daily_analysis: DailyAnalysis = DailyAnalysis()
    weekly_report: WeeklyReport = WeeklyReport()
    negative_feedback_alert: NegativeFeedbackAlert = NegativeFeedbackAlert()


class Alerts(Section):
    muted: tuple[Notice, ...] = ()
    """Notices that show in the console and go to no target."""
    gather_seconds: float = Field(10, ge=0, le=3600)
    """After a message to a target, further alerts wait this long and then go as one."""
