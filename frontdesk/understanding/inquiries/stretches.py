"""Periods that are named by another: "two weeks ago", "early March", "before December"."""

from datetime import date, timedelta

from frontdesk.domain.business import Business
from frontdesk.domain.slots import Period
from frontdesk.understanding.grammar import MARKS
from frontdesk.understanding.grammar.message import Find, Message
from frontdesk.understanding.grammar.numbers import whole
from frontdesk.understanding.inquiries.inquiry import EARLIEST, INQUIRIES
from frontdesk.understanding.times.periods import calendar_span, take_periods

Named = list[tuple[Find, Period]]

_DAY = timedelta(days=1)
_LONGEST_AGO = 520


def take_stretches(message: Message, today: date, business: Business, *, apart: bool) -> Named:
    """Every period of the question, each with its first words."""
    parts = message.take(INQUIRIES, "part_of_month")
    message.take(INQUIRIES, "before_last", "PART")
    named = [(find, _ago(find, today)) for find in message.take(INQUIRIES, "ago", "DAY")]
    named = sorted(
        named + take_periods(message, today, business, apart=apart), key=lambda each: each[0].start
    )
    if parts:
        named = _with_parts(named, parts, today)
        if len(named) == 2 and not apart:
            days = [day for _, period in named for day in (period.first, period.last)]
            return [(named[0][0], Period(first=min(days), last=max(days)))]
        if len(named) == 1 and INQUIRIES.finds("since_part", message.rest):
            return [(named[0][0], Period(first=named[0][1].first, last=max(today, named[0][1].first)))]
        return named
    opened = [_opened(message, find, period, today) for find, period in named]
    if len(named) == 2 and not apart and opened[0].last == today and opened[1].first == EARLIEST:
        # "After the 1st and before the 10th".
        first, last = opened[0].first, opened[1].last
        return [(named[0][0], Period(first=first, last=last))] if first <= last else named
    return [(named[0][0], opened[0])] if len(named) == 1 else named


def _ago(find: Find, today: date) -> Period:
    count = min(whole(find.groups.get("count", "1")), _LONGEST_AGO)
    first, last = calendar_span(INQUIRIES.meaning("unit", find.groups["unit"]), -count, today)
    return Period(first=first, last=last)


def _with_parts(named: Named, parts: list[Find], today: date) -> Named:
    """Each part narrows the nearest month, or this one if none is named."""
    months = [
        each for each in named if each[1].first.day == 1 and 27 <= (each[1].last - each[1].first).days <= 31
    ]
    first, last = calendar_span("month", 0, today)
    narrowed, used = [], []
    for part in parts:
        nearest = min(
            months, key=lambda each: max(each[0].start - part.end, part.start - each[0].end), default=None
        )
        month = nearest[1] if nearest else Period(first=first, last=last)
        start, end = INQUIRIES.meaning("part", part.groups.get("part")) or _first_days(part)
        days = [
            month.first + (each - 1) * _DAY if each > 0 else month.last + each * _DAY for each in (start, end)
        ]
        narrowed.append((part, Period(first=days[0], last=days[1])))
        used.append(nearest)
    return narrowed + [each for each in named if each not in used]


def _first_days(part: Find) -> tuple[int, int]:
    return 1, min(max(whole(part.groups["count"]), 1), 28)


def _opened(message: Message, find: Find, period: Period, today: date) -> Period:
    lead, tail = message.rest[: find.start], message.rest[find.end :]
    mark = MARKS["DAY"]
    around = lead.rpartition(mark)[2] + mark + tail.partition(mark)[0]
    if INQUIRIES.finds("after_period", around):
        return Period(first=period.last + _DAY, last=today) if period.last < today else period
    if INQUIRIES.finds("before_period", around) and period.first > EARLIEST:
        return Period(first=EARLIEST, last=period.first - _DAY)
    if INQUIRIES.finds("until_period", around) and period.first > EARLIEST:
        return Period(first=EARLIEST, last=period.last)
    return period
