"""Reads a date and time, however it is spelt."""

import re
import unicodedata
from datetime import UTC, datetime, timedelta, timezone, tzinfo
from functools import lru_cache
from typing import NamedTuple
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from frontdesk.transfer.importing.remarks import Unreadable
from frontdesk.transfer.importing.vocabulary import listed, meanings, plain
from frontdesk.transfer.interface import DateOrder

ORDERS: tuple[DateOrder, ...] = ("day-first", "month-first", "year-first")

_NUMBER = re.compile(r"\d{5}([.,]\d+)?|\d{9,10}(\.\d+)?|\d{12,13}(\.0)?")
_COMPACT = re.compile(r"((?:19|20)\d\d)(\d\d)(\d\d)(?:\.0|[T _]?(\d\d)(\d\d)(\d\d)?(Z)?)?")
_CLOCK = re.compile(
    r"(?<!\d)(\d{1,2})(?:[:时時点點] ?(\d\d?)(?:[:分](?:(\d\d?)(?:[.,]\d+)?秒?)?)?|[时時点點]"
    r"|(?:\.(\d\d))?(?= ?[ap]\.?m\b))",
    re.IGNORECASE,
)
_DOTTED_CLOCK = re.compile(r"(?<=\d\d )(\d\d?)\.(\d\d)(?:\.(\d\d))?$")
_OFFSET = re.compile(r"(?:GMT|UTC)? ?([+−-])(\d\d?)(?::?(\d\d))?(?: ?\(.*\)| [A-Z]{3,4})?(?![\d/.-])")
_ZONE = re.compile(r"\b(?:[A-Z][a-z]+/[A-Za-z_/]+|Z|UTC|[A-Z]{2,3}T)\b")
_HOURS_EAST = {
    **{"Z": 0, "UTC": 0, "GMT": 0, "WET": 0, "BST": 1, "WEST": 1, "CET": 1, "CEST": 2, "EET": 2, "EEST": 3},
    **{"EST": -5, "EDT": -4, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7, "HKT": 8, "SGT": 8},
    **{"MYT": 8, "JST": 9, "KST": 9, "AEST": 10, "AEDT": 11, "NZST": 12, "NZDT": 13},
}
"""CST and IST are missing: each names several zones, so it counts only where it is the business's own."""
_EXCEL_EPOCH = datetime(1899, 12, 30)


class Written(NamedTuple):
    readings: dict[DateOrder, datetime]
    """What each order makes of it. They are all alike if it can be read in one way only."""
    zone: tzinfo | str | None = None


def is_date(text: str) -> bool:
    """Beyond doubt: a bare number, which may be Excel's count of days, is none."""
    return len(text) < 80 and not text.replace(".", "", 1).isdigit() and bool(read_date(text).readings)


def is_clock(text: str) -> bool:
    return len(text) < 30 and not read_date(text).readings and bool(read_date(f"2000-01-01 {text}").readings)


def moment_of(text: str, order: DateOrder, usual: tzinfo) -> datetime:
    readings, zone = read_date(text[:80])
    if order not in readings:
        raise Unreadable("other_date_order" if readings else "bad_date", order=order)
    local = readings[order]
    if isinstance(zone, str):
        if zone in (usual.tzname(local), usual.tzname(local + timedelta(days=182))):
            # In the hour that comes twice, the zone's name says which is meant.
            local, zone = local.replace(fold=zone != usual.tzname(local)), usual
        elif zone in _HOURS_EAST:
            zone = timezone(timedelta(hours=_HOURS_EAST[zone]))
        else:
            try:
                zone = ZoneInfo(zone)
            except (ZoneInfoNotFoundError, ValueError, OSError):
                raise Unreadable("unknown_zone", zone=zone) from None
    return local.replace(tzinfo=zone or usual).astimezone(UTC)


@lru_cache(1024)
def read_date(text: str) -> Written:
    try:
        written = _read(" ".join(unicodedata.normalize("NFKC", text).split()))
    except (ValueError, OverflowError):
        return Written({})
    return Written(
        {order: at for order, at in written.readings.items() if 1971 <= at.year < 2100}, written.zone
    )


def _read(text: str) -> Written:
    if compact := _COMPACT.fullmatch(text):
        year, month, day, hour, minute, second = (int(each or 0) for each in compact.groups()[:6])
        return Written(dict.fromkeys(ORDERS, datetime(year, month, day, hour, minute, second)), compact[7])
    if _NUMBER.fullmatch(text):
        number = float(text.replace(",", "."))
        if number < 100_000:
            return Written(dict.fromkeys(ORDERS, _EXCEL_EPOCH + timedelta(seconds=round(number * 86_400))))
        since = timedelta(seconds=int(number if number < 1e10 else number / 1000))
        return Written(dict.fromkeys(ORDERS, datetime(1970, 1, 1) + since), UTC)

    text = _DOTTED_CLOCK.sub(lambda found: f"{found[1]}:{found[2]}:{found[3] or '00'}", text)
    hour = minute = second = 0
    zone: tzinfo | str | None = None
    if clock := _CLOCK.search(text):
        hour, minute, second = int(clock[1]), int(clock[2] or clock[4] or 0), int(clock[3] or 0)
        if hour > 24:
            raise ValueError
        after = text[clock.end() :]
        if offset := _OFFSET.search(after):
            east = timedelta(hours=int(offset[2]), minutes=int(offset[3] or 0))
            zone, after = timezone(east if offset[1] == "+" else -east), after.replace(offset[0], " ")
        elif (named := _ZONE.search(after)) and named[0].lower() not in meanings("months"):
            zone, after = named[0], after.replace(named[0], " ")
        text = f"{text[: clock.start()]} {after}"
    has_dots = bool(re.search(r"\d\. ?\d+\. ?\d", text))
    text = re.sub(r"(?i)\b([ap])\.m\.?", r"\1m", re.sub(r"(?<=\d) ?[年月日号號]", " ", text))

    numbers, month = [], 0
    for word in re.findall(r"\d+|[^\d\s]+", plain(text)):
        if word.isdecimal():
            numbers.append(word)
        elif word in meanings("months") and not month:
            month = int(meanings("months")[word])
        elif word in meanings("day_parts"):
            earliest = int(meanings("day_parts")[word])
            if hour <= 12:
                hour = earliest + (hour - earliest) % 12 if clock else earliest
        elif word not in listed("date_fillers"):
            raise ValueError
    time = datetime(2000, 1, 1, hour % 24, minute, second) - datetime(2000, 1, 1)
    days = _days(numbers, month, has_dots)
    return Written({order: day + time + timedelta(days=hour // 24) for order, day in days.items()}, zone)


def _days(numbers: list[str], month: int, has_dots: bool) -> dict[DateOrder, datetime]:
    if month:
        day, year = sorted(numbers, key=lambda each: len(each) > 2)
        return dict.fromkeys(ORDERS, _day(year, str(month), day))
    first, second, third = numbers
    if len(first) == 4:
        return dict.fromkeys(ORDERS, _day(first, second, third))
    parts = ((third, second, first), (third, first, second), (first, second, third))
    days = {}
    for order, each in zip(ORDERS, parts, strict=True):
        try:
            days[order] = _day(*each)
        except ValueError:
            continue
    # Whoever writes 03.04.2026 with dots puts the day first.
    if has_dots and "day-first" in days and len(third) == 4:
        days.pop("month-first", None)
    return days


def _day(year: str, month: str, day: str) -> datetime:
    if len(year) not in (2, 4):
        raise ValueError
    century = 0 if len(year) == 4 else 2000 if int(year) < 70 else 1900
    return datetime(century + int(year), int(month), int(day))
