"""The days that a call's arguments mean."""

from collections.abc import Mapping
from datetime import date
from typing import Any

from frontdesk.domain.errors import Invalid
from frontdesk.domain.slots import Period
from frontdesk.mcp_servers.feedback.selection import DAY, day_of_entry
from frontdesk.mcp_servers.work import Work

_USUAL_DAYS = 28
_EARLIEST, _LATEST = date(1970, 1, 2), date(2999, 1, 1)


def compared(work: Work, args: Mapping[str, Any]) -> list[Period]:
    """The days asked for, and those that they are set against."""
    (days,) = recent(work, args)
    against = _against(days, args["against_first_day"], args["against_last_day"])
    # "This month" is set against the whole of the last, and itself ends today.
    return [
        Period(first=each.first, last=work.today) if each.first <= work.today < each.last else each
        for each in (days, against)
    ]


def recent(work: Work, args: Mapping[str, Any]) -> list[Period]:
    if args.get("all_time") or args["first_day"] == _EARLIEST:
        last = work.today if args.get("all_time") else args["last_day"] or work.today
        first = min(day_of_entry(work, newest=False) or last, last)
        return [Period(first=max(first, _EARLIEST), last=last)]
    last = args["last_day"] or max(work.today, args["first_day"] or _EARLIEST)
    return [_checked(args["first_day"] or last - (_USUAL_DAYS - 1) * DAY, last)]


def unbounded(work: Work, args: Mapping[str, Any]) -> list[Period]:
    return [_checked(args["first_day"] or _EARLIEST, args["last_day"] or _LATEST)]


def _against(days: Period, first: date | None, last: date | None) -> Period:
    length = days.last - days.first
    if first:
        return _checked(first, last or first + length, "against_")
    return Period(first=last - length, last=last) if last else days.before()


def _checked(first: date, last: date, prefix: str = "") -> Period:
    if first > last:
        raise Invalid(
            f"{prefix}first_day {first} is after {prefix}last_day {last}.", field=f"{prefix}first_day"
        )
    return Period(first=first, last=last)
