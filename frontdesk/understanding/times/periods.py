"""The days that an analysis covers. Unlike a booking's day, a period looks back."""

from datetime import date, timedelta

from frontdesk.domain.business import Business
from frontdesk.domain.slots import Period
from frontdesk.understanding.grammar.message import Find, Message
from frontdesk.understanding.grammar.numbers import whole
from frontdesk.understanding.times.days import TIMES, day_of, first_of_month, month_of

_DAY = timedelta(days=1)
_MONTHS = {"month": 1, "quarter": 3, "year": 12}


def take_period(message: Message, today: date, business: Business | None = None) -> Period | None:
    """Of two that are compared, as in "this week against last", the first. A week starts on Monday."""
    return next((period for _, period in take_periods(message, today, business)), None)


def take_periods(
    message: Message, today: date, business: Business | None = None, *, apart: bool = False
) -> list[tuple[Find, Period]]:
    """Each with its first words. With `apart`, just two are compared, though "to" or "and" links them."""
    message.take(TIMES, "address")
    message.take(TIMES, "no_time")
    finds = message.take(TIMES, "date", "DAY") + message.take(TIMES, "period", "DAY")
    finds.sort(key=lambda find: find.start)
    may_link = not (apart and len(finds) == 2)
    periods = []
    while finds and (days := _days(one := finds.pop(0), today, business)):
        first, last = days
        if finds and may_link and TIMES.finds("period_link", message.rest[: finds[0].start]):
            end = finds.pop(0)
            if (until := _days(end, today, business)) and until[1] < first:
                until = _days(
                    end, first + 6 * _DAY if "weekday" in end.groups else today, business, ahead=True
                )
            last = max(first, until[1]) if until else last
        elif TIMES.finds("since", message.rest[max(0, one.start - 20) : one.end + 20]):
            last = max(first, today)
        periods.append((one, Period(first=first, last=last)))
    return periods


def _days(
    find: Find, today: date, business: Business | None, ahead: bool = False
) -> tuple[date, date] | None:
    groups = find.groups
    if "weekend" in groups:
        return calendar_span("weekend", 0 if today.weekday() >= 5 else -1, today)
    if "quarter" in groups:
        month = 3 * whole(groups["quarter"]) - 2
        year = whole(groups["year"]) if "year" in groups else today.year - (month > today.month)
        return calendar_span("quarter", 0, date(year, month, 1))
    if "span" in groups:
        span = TIMES.meaning("span", groups["span"])
        if "shift" in groups:
            return calendar_span(span, TIMES.meaning("shift", groups["shift"]), today)
        return _rolling(span, groups, today)
    if groups.keys() - {"it"} == {"year"}:
        year = max(whole(groups["year"]), 1)
        return date(year, 1, 1), date(year, 12, 31)
    if "month" in groups and not groups.keys() & {"day", "weekday"}:
        if not 1 <= (month := month_of(groups["month"])) <= 12:
            return None
        year = whole(groups["year"]) if "year" in groups else today.year - (month > today.month)
        if "years_on" in groups:
            year = today.year + TIMES.meaning("years_on", groups["years_on"])
        first = date(max(year, 1), month, 1)
        return first, first_of_month(first, 1) - _DAY
    day = day_of(groups, today if ahead and "day" in groups else _looking_back(groups, today), business)
    return (day, day) if day else None


def _looking_back(groups: dict[str, str], today: date) -> date:
    """The day from which the next such date is the latest one up to today."""
    if groups.keys() & {"relative", "days", "week", "ago", "year", "years_on", "months_on"}:
        return today
    if groups.keys() & {"month", "holiday"}:
        return today - 364 * _DAY
    if "day" in groups:
        return first_of_month(today, -(whole(groups["day"]) > today.day))
    return today - 6 * _DAY


def calendar_span(span: str, shift: int, today: date) -> tuple[date, date]:
    if span in _MONTHS:
        months = _MONTHS[span]
        first = first_of_month(today, shift * months - (today.month - 1) % months)
        return first, first_of_month(first, months) - _DAY
    monday = today + timedelta(days=-today.weekday(), weeks=shift)
    return monday + (5 * _DAY if span == "weekend" else timedelta()), monday + 6 * _DAY


def _rolling(span: str, groups: dict[str, str], today: date) -> tuple[date, date]:
    count = 0.5 if "half" in groups else whole(groups.get("count", "1"))
    each = {"hour": 1 / 24, "day": 1, "week": 7, "fortnight": 14, "month": 30, "quarter": 91, "year": 365}
    # Some hours back may reach into yesterday; some days back count today as one of them.
    days = round(count * each.get(span, 7)) - (span != "hour")
    length = timedelta(days=min(max(days, 0), 36_500))
    return (today, today + length) if "ahead" in groups else (today - length, today)
