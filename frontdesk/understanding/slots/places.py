"""Locations and rooms, by any of the names that the business gives them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from difflib import get_close_matches
from functools import lru_cache

from frontdesk.domain.business import Business, Named, Room
from frontdesk.understanding.grammar.message import Find, Message
from frontdesk.understanding.grammar.numbers import whole
from frontdesk.understanding.slots.finding import SLOTS, meant

_WORD = re.compile(r"[a-z]{6,30}")
_BEGINNING = re.compile(r"[a-z]{4,30}")
_NUMBER = re.compile(r"\d{1,6}")


def take_location(message: Message, business: Business, asking: str | None) -> str | None:
    finds = _take_listed(message, business.locations, "location", asking == "location")
    chosen = meant(message, finds)
    return chosen.groups["id"] if chosen else None


def take_locations(message: Message, business: Business) -> list[Find]:
    """Every one that is named, in order."""
    return sorted(_take_listed(message, business.locations, "location", False), key=lambda find: find.start)


def take_rooms(
    message: Message, business: Business, location: str | None = None, asking: str | None = None
) -> list[Find]:
    """Every one that is named, each with its `id`."""
    # Two locations may each have a "Room 1".
    rooms = sorted(business.rooms, key=lambda room: room.location != location)
    asked = asking == "room_id"
    finds = _take_listed(message, rooms, "room", asked)
    for find in message.take(SLOTS, "room") + (message.take(SLOTS, "number_answer") if asked else []):
        label = find.groups.get("letter") or str(whole(find.groups["number"]))
        room_id = next((room.id for room in rooms if _is_labelled(room, label)), f"room-{label}")
        finds.append(replace(find, groups={"id": room_id}))
    return finds


def _is_labelled(room: Room, label: str) -> bool:
    return any(_short(name, "room") == label or _NUMBER.findall(name) == [label] for name in _names(room))


def _take_listed(message: Message, places: Sequence[Named], kind: str, asked: bool) -> list[Find]:
    full = [(name, place, True) for place in places for name in _names(place)]
    full += [(place.id.lower(), place, True) for place in places if asked or "-" in place.id]
    short = [(_short(name, kind), place, False) for name, place, _ in full]
    # The longest first, so that "Garden Room East" is not heard as "Garden Room".
    names = sorted(full, key=lambda each: -len(each[0])) + sorted(short, key=lambda each: -len(each[0]))
    finds = []
    if asked and (begun := _begun(message, places)):
        names.append((begun[0], begun[1], False))
    for name, place, is_full in names:
        if name[:1] not in message.rest:
            continue
        for match in _mentions(name, message):
            start, end = match.span()
            if name[-1].isdigit() and SLOTS.finds("number_goes_on", message.rest[end : end + 20]):
                continue
            # Half a name, such as "garden", may be an ordinary word.
            cued = SLOTS.finds(f"{kind}_before", message.rest[max(0, start - 20) : start])
            if is_full or asked or cued or _stands_out(message, start):
                message.strike(start, end)
                finds.append(Find(start, end, {"id": place.id}, match))
    return finds


def _begun(message: Message, places: Sequence[Named]) -> tuple[str, Named] | None:
    """A word that begins the name of one place only: "north" for Northgate."""
    for word in _BEGINNING.findall(message.rest):
        fitting = [place for place in places if any(name.startswith(word) for name in _names(place))]
        if len(fitting) == 1:
            return word, fitting[0]
    return None


def _stands_out(message: Message, start: int) -> bool:
    """Whether the word has a capital, or is in a script without any, and ends no longer name."""
    if not message.written[start].isupper():
        return not message.written[start].islower()
    return not any(word.istitle() for word in message.written[max(0, start - 30) : start].split()[-1:])


def _mentions(name: str, message: Message) -> Iterator[re.Match[str]]:
    if len(name) < 2 or name.isdigit():
        return
    if name not in message.rest and _WORD.fullmatch(name):
        words = sorted({word for word in _WORD.findall(message.rest) if word[0] == name[0]})
        name = next(iter(words and get_close_matches(name, words, 1, cutoff=0.88)), name)
    if name[:2].strip() in message.rest:
        yield from _pattern(name).finditer(message.rest)


@lru_cache(maxsize=4096)
def _pattern(name: str) -> re.Pattern[str]:
    body = "[ -]?".join(re.escape(word) for word in re.split("[ -]", name))
    opens, closes = (r"\b" if each.isascii() and each.isalnum() else "" for each in (name[0], name[-1]))
    return re.compile(opens + body + closes, re.ASCII)


def _names(place: Named) -> list[str]:
    return [_folded(name) for name in (place.name, *place.names.values())]


@lru_cache(maxsize=4096)
def _folded(name: str) -> str:
    return Message(name).folded


@lru_cache(maxsize=4096)
def _short(name: str, kind: str) -> str:
    """Without the words that any such place has: "the Riverside branch" is "riverside"."""
    for pattern in SLOTS.patterns(f"{kind}_word"):
        name = pattern.sub("", name)
    return name.strip(" -")
