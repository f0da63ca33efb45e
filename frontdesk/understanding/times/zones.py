"""A time zone that a message names: "3pm EST", "Berlin time", "北京时间"."""

import re
from datetime import datetime, tzinfo
from zoneinfo import ZoneInfo

from frontdesk.domain.zones import zones_by_place
from frontdesk.understanding.grammar.message import Find, Message
from frontdesk.understanding.times.days import TIMES

_WORD = re.compile(r"[a-z]+|\S")


def take_zones(message: Message) -> list[Find]:
    """Each find's `key` is a value for `When.zone`. A place that is not known has none."""
    found = []
    key: str | None
    for find in message.look(TIMES, "zone"):
        groups, start = find.groups, find.start
        if "sign" in groups:
            key = f"UTC{groups['sign']}{int(groups['hour']):02}:{groups.get('minute', '00')}"
        elif "place" in groups:
            # The pattern cannot tell where a name starts, so the longest that is known counts.
            place = groups["place"]
            starts = (word.start() for word in _WORD.finditer(place))
            skipped, key = next(((n, key) for n in starts if (key := _key(place[n:]))), (0, None))
            start += skipped
        else:
            key = TIMES.meaning("zone", groups["zone"]) if "zone" in groups else ""
        if key is not None or ("beside" in groups and message.written[start : start + 2].istitle()):
            message.strike(start, find.end, "PART")
            found.append(Find(start, find.end, {} if key is None else {"key": key}, find.match))
    return found


def is_own(words: str, zone: ZoneInfo, year: int) -> bool:
    """CST is China's time in Shanghai, and IST Ireland's in Dublin."""
    return words.upper() in (datetime(year, month, 1, tzinfo=zone).tzname() for month in (1, 7))


def zone_of(key: str) -> tzinfo:
    offset = key.removeprefix("UTC")
    fixed = datetime.strptime(offset, "%z").tzinfo if offset[:1] in ("+", "-") else None
    return ZoneInfo(key) if fixed is None else fixed


def _key(name: str) -> str | None:
    key: str | None = TIMES.meaning("region", name)
    return key or zones_by_place().get(name)
