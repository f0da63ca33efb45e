"""Reads what only bookings need from a request's words, when no chat model has: repeats, features, notes."""

from typing import Any

from frontdesk.domain.business import Business
from frontdesk.domain.features import feature_of, features_in
from frontdesk.domain.slots import When
from frontdesk.jobs.bookings.slots import Repeat
from frontdesk.jobs.job import Progress
from frontdesk.understanding.grammar import MARKS, Grammar
from frontdesk.understanding.grammar.message import Find, Message
from frontdesk.understanding.grammar.numbers import amount, whole
from frontdesk.understanding.times import read_when

_WORDS = Grammar("bookings")
_LONGEST_NOTE = 1000


def room_wanted(said: Progress, business: Business, asking: str | None) -> Progress:
    message = Message(said.text)
    note = _note(message)
    own = [each for room in business.rooms for each in room.features]
    features = [
        feature_of(found[1])
        for found in features_in(message.rest, own)
        if not _WORDS.finds("not_needed", message.rest[: found.start()])
    ]
    name = next((message.as_written(find, "name") for find in message.look(_WORDS, "for_whom")), None)
    copies = not _WORDS.finds("changes", message.rest)
    repeat = _repeat(message, said, business, asking)
    if others := message.take(_WORDS, "the_others"):
        count = others[0].groups.get("number")
        repeat, said = (
            Repeat(every="week", times=(count and whole(count)) or None),
            said.with_notes(others=True),
        )
    again = bool(others) or (copies and _WORDS.finds("same_again", message.rest))
    next_week = again and bool(message.take(_WORDS, "week_after"))
    slots: dict[str, Any] = {
        "note": note,
        "features": features[:20] or None,
        "repeat": repeat,
        "for_whom": name,
    }
    if message.rest != message.folded:
        # The grammar took "for six weeks", and whatever the note holds, for part of the request.
        rest = _unread(message)
        when = read_when(rest, said.now, None if asking == "repeat" else asking, business)
        if next_week:
            day = read_when(said.text, said.now, None, business) if when and when.day else None
            when = day or (when or When()).model_copy(update={"days_later": 7})
        slots["when"] = None if asking == "repeat" and not (when and when.start) else when
        if said.slots.get("people") not in [
            whole(each["number"]) for each in _WORDS.matches("count", message.rest)
        ]:
            slots["people"] = None
    if repeat:
        slots |= {"several": None, "choice": None, "booked_for": None}
    said = said.with_slots(**slots)
    return said.turned_to(said.intent, "again") if again or (repeat and said.kind == "move") else said


def cancelling(said: Progress, business: Business, asking: str | None) -> Progress:
    text = Message(said.text).folded
    found = {name: _WORDS.finds(name, text) or None for name in ("and_later", "charge_fee")}
    return said.with_slots(**found)


def lateness(said: Progress, business: Business, asking: str | None) -> Progress:
    find = next(Message(said.text).look(_WORDS, "how_late"), None)
    # A time that they give is when they will arrive, and names no booking.
    said = said if asking == "choice" else said.with_slots(when=None)
    if find is None:
        return said.with_slots(minutes=None)
    count = 0.5 if "half" in find.groups else amount(find.groups["number"])
    return said.with_slots(minutes=min(round(count * (60 if "hours" in find.groups else 1)), 1440))


def noting(said: Progress, business: Business, asking: str | None) -> Progress:
    if asking == "note":
        return said.model_copy(update={"slots": {"note": said.text[:_LONGEST_NOTE]}})
    message = Message(said.text)
    if note := _note(message):
        return said.with_slots(note=note, when=read_when(_unread(message), said.now, asking, business))
    return said


def _note(message: Message) -> str | None:
    taken = message.take(_WORDS, "note")
    return message.as_written(taken[0], "words").strip("\"' .")[:_LONGEST_NOTE] if taken else None


def _repeat(message: Message, said: Progress, business: Business, asking: str | None) -> Repeat | None:
    found: dict[str, Any] = {}
    for find in message.take(_WORDS, "every"):
        days = [
            _WORDS.meaning("weekday", each["weekday"])
            for each in _WORDS.matches("weekday", find.groups.get("days", ""))
        ]
        days = list(range(5)) if "workdays" in find.groups else [*(found.get("weekdays") or ()), *days]
        unit = next((each for each in ("day", "fortnight", "month") if each in find.groups), None)
        found = {"every": unit or found.get("every") or "week", "weekdays": sorted(set(days)) or None}
        if nth := find.groups.get("nth"):
            found["nth"] = -1 if "last" in find.groups else whole(nth)
    is_series = bool(found) or asking == "repeat"
    ends = ("weeks", *(["times"] if is_series or asking == "approval" else []))
    for name in (*ends, *(["number_alone"] if asking == "repeat" else [])):
        for find in message.take(_WORDS, name):
            found |= _length(find, found.get("every"))
    for find in message.look(_WORDS, "until") if is_series else ():
        if (when := read_when(find.groups["date"], said.now, None, business)) and when.day and not when.start:
            message.strike(find.start, find.end)
            found["until"] = when.day
    if (
        asking == "repeat"
        and not found
        and (when := read_when(said.text, said.now, None, business))
        and when.day
    ):
        message.strike(0, len(message.rest))
        found["until"] = when.day
    return Repeat(**found) if found else None


def _length(find: Find, every: str | None) -> dict[str, int]:
    count = max(whole(find.groups["number"]), 1) if "number" in find.groups else 1
    if months := count * (12 if "years" in find.groups else "months" in find.groups):
        return {"times": months} if every == "month" else {"weeks": months * 52 // 12}
    return {"weeks" if "weeks" in find.groups else "times": count}


def _unread(message: Message) -> str:
    return "".join(
        " " if left == MARKS["OTHER"] else each
        for each, left in zip(message.written, message.rest, strict=True)
    )
