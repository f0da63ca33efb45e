"""The period that a question covers, and the one that it is set against."""

from datetime import date, timedelta
from typing import Any

from frontdesk.domain.business import Business
from frontdesk.domain.slots import Period
from frontdesk.understanding.grammar.message import Find, Message
from frontdesk.understanding.inquiries.inquiry import INQUIRIES, Inquiry
from frontdesk.understanding.inquiries.stretches import take_stretches
from frontdesk.understanding.times.periods import calendar_span

_CONTEXT = 40
_DAY = timedelta(days=1)


def take_days(
    message: Message, today: date, business: Business, earlier: Inquiry, *, compares: bool
) -> dict[str, Any]:
    year_before = message.take(INQUIRIES, "year_before")
    week_before = message.take(INQUIRIES, "weekday_before")
    before = message.take(INQUIRIES, "before")
    all_time = message.take(INQUIRIES, "all_time")
    named = take_stretches(message, today, business, apart=compares and not before and not year_before)
    periods = [period for _, period in named] or _implied(message, today)
    if year_before:
        period = periods[0] if periods else earlier.period or _current("month", today)
        return _days(period, Period(first=_a_year_before(period.first), last=_a_year_before(period.last)))
    if week_before:
        day = periods[0] if periods else earlier.period or _current("day", today)
        back = Period(first=day.first - 7 * _DAY, last=day.last - 7 * _DAY)
        return _days(day, back) if compares or periods else _days(back)
    if len(set(periods)) > 1:
        older, newer = sorted(periods[:2], key=lambda each: (each.last, each.first))
        return _days(newer, older)
    if named and _is_yardstick(message, named[0][0]):
        own = earlier.period if earlier.period != periods[0] else None
        return _days(own or _current_like(periods[0], today), periods[0])
    if periods:
        return _days(periods[0])
    if before:
        unit = INQUIRIES.meaning("unit", before[0].groups.get("unit"))
        later = earlier.period or (_current(unit, today) if unit in ("day", "week", "month") else None)
        return _days(later if compares or not later else later.before())
    return _days(None) | {"all_time": True} if all_time else {}


def _days(period: Period | None, against: Period | None = None) -> dict[str, Any]:
    return {"period": period, "against": against, "all_time": False}


def _implied(message: Message, today: date) -> list[Period]:
    if message.take(INQUIRIES, "whole_day"):
        return [Period(first=today - _DAY, last=today - _DAY)]
    return [Period(first=today - 6 * _DAY, last=today)] if message.take(INQUIRIES, "whole_week") else []


def _is_yardstick(message: Message, find: Find) -> bool:
    """As last month is, in "are people happier than last month?"."""
    lead, rest = message.folded[max(0, find.start - _CONTEXT) : find.start], message.folded[find.end :]
    if INQUIRIES.finds("against", lead):
        return True
    return INQUIRIES.finds("against_joined", lead) and INQUIRIES.finds("against_after", rest)


def _current(unit: str, today: date) -> Period:
    first, last = (today, today) if unit == "day" else calendar_span(unit, 0, today)
    return Period(first=first, last=last)


def _current_like(past: Period, today: date) -> Period:
    days = (past.last - past.first).days + 1
    unit = {1: "day", 7: "week", 365: "year", 366: "year"}.get(days, "month" if 28 <= days <= 31 else None)
    if unit and past.last < today:
        return _current(unit, today)
    return Period(first=min(past.last + _DAY, today), last=today)


def _a_year_before(day: date) -> date:
    return date(max(day.year - 1, 1), day.month, min(day.day, 28) if day.month == 2 else day.day)
