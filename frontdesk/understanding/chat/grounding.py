"""Makes slots from our grammar's reading and a model's. The model only fills gaps, and only with evidence."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from datetime import date
from typing import Any, get_args

from frontdesk.domain.business import Business
from frontdesk.domain.slots import (
    TIME_FORMAT,
    AccountStatus,
    ClockTime,
    Period,
    Priority,
    Sentiment,
    Slots,
    When,
)
from frontdesk.understanding.chat.evidence import Evidence
from frontdesk.understanding.chat.forms import topics_of
from frontdesk.understanding.reader import Situation
from frontdesk.understanding.times import resolve

Pairs = Sequence[tuple[str, str]]

_COUNTS = ("customer_id", "ticket_id", "people", "max_results")
_CLOCK = re.compile(r"([01]?\d|2[0-4]):([0-5]\d)(?::00)?(\??)")
_PARTS_OF_DAY = ("morning", "afternoon", "evening")
_LONGEST_MINUTES = 24 * 60
_LONGEST_LIST = 20
_YEARS_AWAY = 10


def ground(pairs: Pairs, parsed: Slots, message: str, situation: Situation, *, foreign: bool) -> Slots:
    """`pairs` are the model's slots, and `parsed` our grammar's for the same words."""
    given = dict(reversed(pairs))
    if foreign and given.keys() & When.model_fields.keys():
        # Our grammar would take the "14h" of "demain à 14h" for a duration.
        parsed = parsed.model_copy(update={"when": None, "start_time": None, "end_time": None})
    evidence = Evidence(message, foreign=foreign, taken=_numbers(parsed))
    found = _when(given, parsed.when or When(), evidence, situation)
    found |= _details(given, evidence, situation) | _opinion(pairs, situation.business)
    gaps = {name: value for name, value in found.items() if value and getattr(parsed, name) is None}
    slots = parsed.model_copy(update=gaps)
    if (when := found.get("when")) and when != parsed.when:
        slots = slots.model_copy(update={"when": when, **_times(when, slots, situation)})
    if updates := (found["updates"] or {}) | (parsed.updates or {}):
        slots = slots.model_copy(update={"updates": updates, "field": None})
    return slots


def views(pairs: Pairs, business: Business) -> dict[str, Sentiment]:
    """Those pairs that are one of the business's topics and a sentiment."""
    topics = {topic.casefold(): topic for topic in topics_of(business)}
    named = (
        (topics.get(topic.strip().casefold()), _one_of(view, get_args(Sentiment))) for topic, view in pairs
    )
    return {topic: view for topic, view in named if topic and view}


def _opinion(pairs: Pairs, business: Business) -> dict[str, Any]:
    sentiment = _one_of(dict(reversed(pairs)).get("sentiment"), get_args(Sentiment))
    written = (value.replace("：", ":").partition(":") for name, value in pairs if name == "topic")
    topics = views([(topic, view or sentiment or "") for topic, _, view in written], business)
    return {"sentiment": sentiment, "topics": list(topics), "topic_sentiments": topics}


def _details(given: dict[str, str], evidence: Evidence, situation: Situation) -> dict[str, Any]:
    business = situation.business

    def hinted(name: str, cue: str, values: Sequence[str]) -> Any:
        return _one_of(given.get(name), values) if name in given and evidence.hints(cue) else None

    checks: dict[str, Callable[[str], str | None]] = {
        "customer_name": evidence.name, "new_name": evidence.name,
        "email": evidence.email, "new_email": evidence.email,
        "phone": evidence.phone, "new_phone": evidence.phone,
        "booking_id": evidence.reference, "subject": evidence.quote,
        "room_id": lambda value: evidence.thing(value, business.rooms),
        "location": lambda value: evidence.thing(value, business.locations),
    }  # fmt: skip
    found: dict[str, Any] = {name: check(given[name]) for name, check in checks.items() if name in given}
    found["new_account_status"] = hinted("new_account_status", "account_status", get_args(AccountStatus))
    updates = {name.removeprefix("new_"): found.pop(name) for name in list(found) if name.startswith("new_")}
    if (rating := _integer(given.get("rating"))) and 1 <= rating <= 5 and evidence.rates(rating):
        found["rating"] = rating
    for name in _COUNTS:
        if (count := _integer(given.get(name))) and evidence.take(count):
            found[name] = count
    if (choice := _integer(given.get("choice"))) and -1 <= choice <= _LONGEST_LIST and situation.job:
        found["choice"] = choice if evidence.hints("choice") else None
    first = _day(given.get("first_day"), situation)
    last = _day(given.get("last_day"), situation) or situation.now.date()
    if first and first <= last and evidence.hints("period"):
        found["period"] = Period(first=first, last=last)
    return found | {
        "updates": {name: value for name, value in updates.items() if value},
        "field": hinted("field", "field", ("name", "email", "phone")),
        "account_status": hinted("account_status", "account_status", get_args(AccountStatus)),
        "with_open_tickets": bool(hinted("with_open_tickets", "with_open_tickets", ("true",))),
        "priority_level": _one_of(given.get("priority_level"), get_args(Priority)),
    }


def _when(given: dict[str, str], parsed: When, evidence: Evidence, situation: Situation) -> dict[str, Any]:
    if parsed.impossible:
        return {}
    parts: dict[str, Any] = {}
    if not parsed.day and evidence.hints("day"):
        parts["day"] = _day(given.get("day"), situation)
    if not parsed.start:
        parts["start"] = _clock(given.get("start"), evidence)
    if not parsed.end and not parsed.minutes:
        parts["end"] = _clock(given.get("end"), evidence)
        minutes = _integer(given.get("minutes")) or 0
        if not parts["end"] and 0 < minutes <= _LONGEST_MINUTES and evidence.hints("minutes"):
            parts["minutes"] = minutes
    if not parsed.part_of_day and evidence.hints("part_of_day"):
        parts["part_of_day"] = _one_of(given.get("part_of_day"), _PARTS_OF_DAY)
    if "impossible" in given and not parsed.day and re.search(r"\d", given["impossible"]):
        parts["impossible"] = evidence.quote(given["impossible"])
    return {"when": parsed.model_copy(update=parts)} if any(parts.values()) else {}


def _times(when: When, slots: Slots, situation: Situation) -> dict[str, str | None]:
    business = situation.business
    room_at = next((room.location for room in business.rooms if room.id == slots.room_id), None)
    place = business.location(slots.location or room_at) or business.locations[0]
    span = resolve(when, situation.now, place.hours, business.timezone)
    return {
        "start_time": span.start.strftime(TIME_FORMAT) if span.start else None,
        "end_time": span.end.strftime(TIME_FORMAT) if span.end else None,
    }


def _clock(value: str | None, evidence: Evidence) -> ClockTime | None:
    if not (match := _CLOCK.fullmatch(value or "")):
        return None
    hour = int(match[1])
    if evidence.take(hour, hour % 12 or 12) or evidence.hints("clock"):
        return ClockTime(hour=hour, minute=int(match[2]), certain=not match[3] or not 1 <= hour <= 12)
    return None


def _day(value: str | None, situation: Situation) -> date | None:
    with suppress(ValueError):
        day = date.fromisoformat((value or "")[:10])
        return day if abs(day.year - situation.now.year) <= _YEARS_AWAY else None
    return None


def _integer(value: str | None) -> int | None:
    return int(value) if value and re.fullmatch(r"-?[0-9]{1,9}", value) else None


def _one_of(value: str | None, values: Sequence[str]) -> Any:
    word = (value or "").strip().lower()
    return word if word in values else None


def _numbers(parsed: Slots) -> Iterator[int]:
    """The numbers in the text that our grammar has probably used."""
    yield from (number for name in (*_COUNTS, "rating") if (number := getattr(parsed, name)))
    yield from map(int, re.findall(r"\d{1,9}", parsed.room_id or ""))
    when = parsed.when or When()
    for clock in (when.start, when.end):
        yield from {clock.hour, clock.hour % 12 or 12} if clock else ()
    if when.minutes:
        yield when.minutes if when.minutes % 60 else when.minutes // 60
