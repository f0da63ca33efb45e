"""From the words for a day to a date."""

from datetime import date, timedelta
from pathlib import Path
from typing import Literal

from frontdesk.domain.business import Business
from frontdesk.understanding.grammar import Grammar
from frontdesk.understanding.grammar.numbers import whole

TIMES = Grammar("times", Path(__file__).with_name("figures.toml"))


def day_of(groups: dict[str, str], today: date, business: Business | None = None) -> date | None:
    """None for a date that no calendar has. One that leaves out its year or month is the next such date."""
    if "relative" in groups:
        today += timedelta(days=TIMES.meaning("relative", groups["relative"]))
    if groups.keys() & {"nth_in_month", "month_end"}:
        dates = [_in_month(groups, first) for first in _months(groups, today)]
        return next((each for each in dates if each >= today), dates[0])
    if holiday := TIMES.meaning("holiday", groups.get("holiday")):
        groups = groups | dict(zip(("month", "day"), holiday.split("-"), strict=True))
    if "either_order" in groups:
        first, second = whole(groups["month"]), whole(groups["day"])
        if first > 12 or (second <= 12 and business and business.day_first):
            groups = groups | {"month": groups["day"], "day": groups["month"]}
    if "day" in groups:
        return _by_calendar(groups, today)
    if "days" in groups:
        days = whole(groups.get("count", "1")) * TIMES.meaning("days", groups["days"])
        days += whole(groups.get("more_days", "0"))
        day = today + timedelta(days=-days if "ago" in groups else days)
        return _by_weekday(groups, day) if "weekday" in groups else day
    return _by_weekday(groups, today) if "weekday" in groups else today


def day_by(groups: dict[str, str]) -> Literal["weekday", "number"] | None:
    """As the field of `When`."""
    named = groups.keys() - {"it"}
    return "weekday" if named == {"weekday"} else "number" if named == {"day"} else None


def month_of(words: str) -> int:
    month: int | None = TIMES.meaning("month", words)
    return month or whole(words)


def first_of_month(day: date, months_on: int = 0) -> date:
    year, month = divmod(day.year * 12 + day.month - 1 + months_on, 12)
    return date(year, month + 1, 1)


def _by_weekday(groups: dict[str, str], today: date) -> date:
    ahead = TIMES.meaning("weekday", groups["weekday"]) - today.weekday()
    if "week" in groups:
        return today + timedelta(days=ahead, weeks=TIMES.meaning("shift", groups["week"]))
    if "ago" in groups:
        return today - timedelta(days=-ahead % 7 or 7)
    return today + timedelta(days=ahead % 7)


def _months(groups: dict[str, str], today: date) -> list[date]:
    """The first day of each month that may be meant, the nearer first."""
    if "month" in groups:
        return [date(year, month_of(groups["month"]), 1) for year in (today.year, today.year + 1)]
    if "months_on" in groups:
        return [first_of_month(today, TIMES.meaning("shift", groups["months_on"]))]
    return [first_of_month(today), first_of_month(today, 1)]


def _in_month(groups: dict[str, str], first: date) -> date:
    if "month_end" in groups:
        return first_of_month(first, 1) - timedelta(days=1)
    if TIMES.meaning("shift", groups["nth_in_month"]) == -1:
        return _by_weekday(groups, first_of_month(first, 1)) - timedelta(weeks=1)
    return _by_weekday(groups, first) + timedelta(weeks=whole(groups["nth_in_month"]) - 1)


def _by_calendar(groups: dict[str, str], today: date) -> date | None:
    day = whole(groups["day"])
    if "months_on" in groups:
        first = first_of_month(today, TIMES.meaning("shift", groups["months_on"]))
        return _date(first.year, first.month, day)
    if "month" not in groups:
        firsts = [first_of_month(today, months_on) for months_on in range(3)]
        dates = [_date(first.year, first.month, day) for first in firsts]
        if "weekday" in groups:
            # "Tuesday the 4th" may be just past; it is if only that one is a Tuesday.
            weekday = TIMES.meaning("weekday", groups["weekday"])
            if fitting := [each for each in dates if each and each.weekday() == weekday]:
                return next((each for each in fitting if each >= today), fitting[0])
        return next((each for each in dates if each and each >= today), None)
    month = month_of(groups["month"])
    if "year" in groups:
        year = whole(groups["year"])
        return _date(year if year > 99 else 2000 + year, month, day)
    if "years_on" in groups:
        return _date(today.year + TIMES.meaning("years_on", groups["years_on"]), month, day)
    dates = [_date(year, month, day) for year in (today.year, today.year + 1)]
    return next((each for each in dates if each and each >= today), None)


def _date(year: int, month: int, day: int) -> date | None:
    try:
        return date(year, month, day)
    except ValueError:
        return None
