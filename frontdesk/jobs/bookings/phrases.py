"""Reads what only bookings need from a request's words, when no chat model has: repeats, features, notes."""

from copy import copy
from typing import Any, Literal

from pydantic_core import to_jsonable_python

from frontdesk.domain.features import feature_of, features_in
from frontdesk.domain.slots import When
from frontdesk.jobs.bookings.slots import Repeat
from frontdesk.understanding.commands import Start
from frontdesk.understanding.dialogue.clauses import affirmed
from frontdesk.understanding.grammar import MARKS, Grammar
from frontdesk.understanding.grammar.message import Find, Message
from frontdesk.understanding.grammar.numbers import amount, whole
from frontdesk.understanding.reader import Situation
from frontdesk.understanding.slots.places import take_rooms
from frontdesk.understanding.times import listed_days, read_when

_WORDS = Grammar("bookings")
_LONGEST_NOTE, _MOST_FEATURES, _FEW_LETTERS = 1000, 20, 12


def room_wanted(said: Start, situation: Situation) -> list[Start]:
    message, asking = Message(said.text), _asking(said, situation)
    now, business = situation.now, situation.business
    slots: dict[str, Any] = {"note": _note(message)}
    own = [each for room in business.rooms for each in room.features]
    take_rooms(unnamed := copy(message), business)  # The Daylight Loft is no wish for a window.
    slots["features"] = [
        feature_of(found[1])
        for found in features_in(unnamed.rest, own)[:_MOST_FEATURES]
        if not _WORDS.finds("not_needed", unnamed.rest[: found.start()])
    ] or None
    for find in message.look(_WORDS, "for_whom") if situation.role == "staff" else ():
        slots.setdefault("for_whom", message.as_written(find, "name"))
    again, repeat = _is_again(message), _repeat(message, situation, asking)
    for find in message.take(_WORDS, "the_others"):
        repeat = Repeat(every="week", times=whole(find.groups.get("number", "0")) or None)
        slots["the_others"] = True
    next_week = again and bool(message.take(_WORDS, "week_after"))
    if message.rest != message.folded:
        # The grammar took "for six weeks", and whatever the note holds, for part of the request.
        when = read_when(_unread(message), now, None if asking == "repeat" else asking, business)
        if next_week:
            day = read_when(said.text, now, None, business) if when and when.day else None
            when = day or (when or When()).model_copy(update={"days_later": 7})
        slots["when"] = None if asking == "repeat" and not (when and when.start) else when
        counts = [whole(each["number"]) for each in _WORDS.matches("count", message.rest)]
        slots["people"] = said.slots.get("people") if said.slots.get("people") in counts else None
    if repeat:
        slots |= {"repeat": repeat, "several": None, "choice": None, "booked_for": None}
    kind = "again" if again or (repeat and said.kind == "move") else said.kind
    if kind == "again" and situation.asking in ("yes_no", "start") and not situation.kind:
        kind = ""  # A time is still being settled, so there is no booking to copy.
    return _with(said.model_copy(update={"kind": kind}), **slots)


def adds_to_proposal(text: str, situation: Situation) -> Literal["set"] | None:
    """Until the room is booked, "note: …" and "every week" are about the one that is proposed."""
    message = Message(text)
    if situation.job != "book_room" or not situation.asking:
        return None
    is_only_that = _note(message) or _repeat(message, situation, situation.asking)
    return "set" if is_only_that and sum(map(str.isalnum, _unread(message))) < _FEW_LETTERS else None


def cancelling(said: Start, situation: Situation) -> list[Start]:
    """One request for each day that is listed."""
    text = Message(said.text).folded
    marks = {name: True for name in ("and_later", "charge_fee") if _WORDS.finds(name, text)}
    days = listed_days(affirmed(said.text), situation.now, situation.business)
    if "and_later" in marks or len(days) < 2:
        return _with(said, **marks)
    first, *rest = (each for day in days for each in _with(said, when=day, several=None, **marks))
    return [first, *(each.model_copy(update={"do": "start"}) for each in rest)]


def lateness(said: Start, situation: Situation) -> list[Start]:
    # A time that they give is when they will arrive, and names no booking.
    slots: dict[str, Any] = {"minutes": None} | ({} if _asking(said, situation) else {"when": None})
    for find in Message(said.text).look(_WORDS, "how_late"):
        count = 0.5 if "half" in find.groups else amount(find.groups["number"])
        slots["minutes"] = slots["minutes"] or min(round(count * (60 if "hours" in find.groups else 1)), 1440)
    return _with(said, **slots)


def noting(said: Start, situation: Situation) -> list[Start]:
    if _asking(said, situation) == "note":
        return [said.model_copy(update={"slots": {"note": said.text[:_LONGEST_NOTE]}})]
    if note := _note(Message(said.text)):
        order = said.text.rpartition(note)[0]
        return _with(said, note=note, when=read_when(order, situation.now, None, situation.business))
    return [said]


def _asking(said: Start, situation: Situation) -> str | None:
    return situation.asking if said.do == "set" else None


def _with(said: Start, **slots: Any) -> list[Start]:
    """None empties a slot."""
    changed = said.slots | to_jsonable_python(slots, exclude_none=True)
    return [
        said.model_copy(update={"slots": {name: each for name, each in changed.items() if each is not None}})
    ]


def _is_again(message: Message) -> bool:
    copies = _WORDS.finds("same_again", message.rest) and not _WORDS.finds("changes", message.rest)
    return copies or _WORDS.finds("the_others", message.rest)


def _note(message: Message) -> str | None:
    taken = message.take(_WORDS, "note")
    return message.as_written(taken[0], "words").strip("\"' .")[:_LONGEST_NOTE] if taken else None


def _repeat(message: Message, situation: Situation, asking: str | None) -> Repeat | None:
    now, business = situation.now, situation.business
    found: dict[str, Any] = {}
    for find in message.take(_WORDS, "every"):
        days = [
            _WORDS.meaning("weekday", each["weekday"])
            for each in _WORDS.matches("weekday", find.groups.get("days", ""))
        ]
        days = list(range(5)) if "workdays" in find.groups else [*(found.get("weekdays") or ()), *days]
        unit = next((each for each in ("day", "fortnight", "month") if each in find.groups), None)
        found = {"every": unit or found.get("every") or "week", "weekdays": sorted(set(days)) or None}
        if count := find.groups.get("count"):
            found["times"] = max(whole(count), 1)
        if nth := find.groups.get("nth"):
            found["nth"] = -1 if "last" in find.groups else whole(nth)
    is_series = bool(found) or asking == "repeat"
    ends = ("weeks", *(["times"] if is_series or asking == "approval" else []))
    for name in (*ends, *(["number_alone"] if asking == "repeat" else [])):
        for find in message.take(_WORDS, name):
            found |= _length(find, found.get("every"))
    for find in message.look(_WORDS, "until") if is_series else ():
        if (when := read_when(find.groups["date"], now, None, business)) and when.day and not when.start:
            message.strike(find.start, find.end)
            found["until"] = when.day
    if (
        asking == "repeat"
        and not found
        and (when := read_when(message.written, now, None, business))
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
