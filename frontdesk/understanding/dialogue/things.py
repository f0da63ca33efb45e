"""Finds the business's own things in a message: rooms, locations, customers, bookings, tickets and tasks.

The examples cannot know an owner's names, so the classifier is shown "book room 2" for "book Maple".
"""

import asyncio
import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from datetime import datetime, timedelta
from typing import Any

from frontdesk import locales
from frontdesk.domain.business import Business, Named
from frontdesk.understanding.details import Details
from frontdesk.understanding.detection import detect_language
from frontdesk.understanding.phrases import has_cue, plain
from frontdesk.understanding.reader import Situation
from frontdesk.understanding.slots.finding import SLOTS
from frontdesk.understanding.vectors import Vectors
from frontdesk.understanding.vocabulary import Vocabulary, words_of

_MOST_NAMES, _MOST_TICKETS, _MOST_ENCODED = 4, 200, 40
_SAME_MATTER, _CLEAR_LEAD = 0.35, 0.08
"""Cosines: the least at which words describe a ticket, and its least lead over the next."""
_SOON = timedelta(hours=1)
_LABEL = re.compile(r"\d+号?|\b[a-z]$")


def stand_in(thing: str, text: str) -> str:
    return str(locales.table("understanding/dialogue.toml", detect_language(text, None))["stand_ins"][thing])


def masked(text: str, names: Iterable[str], mask: str) -> str:
    choices = "|".join(map(re.escape, sorted(names, key=len, reverse=True))) or "(?!)"
    return re.sub(rf"(?<![a-z])(?:{choices})(?![a-rt-z@]|s[a-z])", lambda _: mask, text, flags=re.IGNORECASE)


class Places:
    def __init__(self, business: Business) -> None:
        self._locations = [name for place in business.locations for name in _names(place)]
        owners = {(name, room.id) for room in business.rooms for name in _names(room)}
        self.names = [*self._locations, *(name for name, _ in owners)]
        # "Room 3" already sounds like one.
        owners = {(name, room) for name, room in owners if not (_head(name) and has_cue(_head(name), "room"))}
        self._rooms = [name for name, _ in owners]
        heads = {(_head(name), room) for name, room in owners}
        shared = Counter(head for head, _ in heads)
        self._heads = {head: room if shared[head] == 1 else None for head, room in heads if head}

    def mask(self, text: str) -> str:
        text = masked(text, self._locations, stand_in("location", text))
        text = masked(text, self._rooms, stand_in("room", text))
        return masked(text, self._heads, stand_in("any_room", text))

    def room_called(self, text: str) -> str | None:
        """By the last word of its name, as "the hall" is the Recital Hall."""
        rooms = {room for head, room in self._heads.items() if masked(text, [head], "") != text}
        return rooms.pop() if len(rooms) == 1 else None


def _names(place: Named) -> list[str]:
    return [plain(name).removeprefix("the ") for name in (place.name, *place.names.values()) if len(name) > 1]


def _head(name: str) -> str:
    """What sort of room it is: a hall, a court, a 琴房."""
    words = _LABEL.sub("", name).split()
    if not words or words[-1].isascii():
        return words[-1] if words and len(words[-1]) > 2 else ""
    return (
        words[-1][-3 if len(words[-1]) > 4 or has_cue(words[-1], "room") else -2 :]
        if len(words[-1]) > 1
        else ""
    )


async def customer_in(text: str, situation: Situation, vocabulary: Vocabulary) -> str | None:
    """As much of a customer's name as staff give. Only words that could be a name are looked up."""
    said = plain(text)
    words = [found["name"] for found in SLOTS.matches("possible_name", said)]
    for word in [word for word in dict.fromkeys(words) if vocabulary.is_rare(word)][:_MOST_NAMES]:
        stem = word.removesuffix("s") if len(word) > 3 else word
        found = await situation.look_up("customers.list_customers", search=stem)
        names = [each["name"] for each in found.get("customers", [])]
        for name in [*names, *(each.split()[0] for each in names)]:
            if len(name) > 1 and masked(text, [name], "") != text:
                return str(name)
    return None


async def points_at_a_booking(details: Details, situation: Situation) -> bool:
    """By its day or its room; or by neither, when it is about to start or the words only shift a time."""
    when = details.booked_for or details.when
    for each in (await situation.look_up("rooms.list_bookings")).get("bookings", []):
        start = datetime.fromisoformat(each["start_time"])
        if when and when.day:
            if when.falls_on(start.date()):
                return True
        elif details.room_id == each["room_id"] or (when and when.is_shift) or start - situation.now <= _SOON:
            return True
    return False


async def names_a_task(text: str, situation: Situation, vocabulary: Vocabulary) -> bool:
    tasks = (await situation.look_up("notes.list_tasks")).get("tasks", [])
    # A complaint's follow-up is titled in words that any order might have.
    titles = " ".join(each["title"] for each in tasks if not each.get("about"))
    return any(map(vocabulary.is_rare, words_of(text) & words_of(titles)))


async def ticket_in(
    text: str, situation: Situation, vocabulary: Vocabulary, encode: Callable[[Sequence[str]], Vectors]
) -> tuple[int, bool] | None:
    """The open ticket that the words describe, and whether they share a word with it, which is surer."""
    found = await situation.look_up("customers.list_tickets", status="open", max_results=_MOST_TICKETS)
    tickets: list[dict[str, Any]] = found.get("tickets", [])
    if not tickets:
        return None
    rare = {word for word in words_of(text) if vocabulary.is_rare(word)}
    shared = [
        len(rare & words_of(f"{each['issue_description']} {each.get('customer_name') or ''}"))
        for each in tickets
    ]
    most = max(shared)
    if most and shared.count(most) == 1:
        return tickets[shared.index(most)]["ticket_id"], True
    rivals = [each for each, count in zip(tickets, shared, strict=True) if count == most][:_MOST_ENCODED]
    if not rare:
        return None
    vectors = await asyncio.to_thread(encode, [text, *(each["issue_description"][:200] for each in rivals)])
    cosines = (vectors[1:] @ vectors[0]).tolist()
    best, second, *_ = sorted([*cosines, 0], reverse=True)
    if best < _SAME_MATTER or best - second < _CLEAR_LEAD:
        return None
    return rivals[cosines.index(best)]["ticket_id"], bool(most)
