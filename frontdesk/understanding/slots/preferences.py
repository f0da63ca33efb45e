"""Which rooms and locations a remembered sentence is for, and which it is against."""

from bisect import bisect_right
from itertools import pairwise
from typing import NamedTuple

from frontdesk.domain.business import Business
from frontdesk.understanding.grammar.message import Message
from frontdesk.understanding.slots.finding import SLOTS, refused
from frontdesk.understanding.slots.places import take_locations, take_rooms


class Preference(NamedTuple):
    place_id: str
    is_room: bool
    liked: bool


def preferences(text: str, business: Business) -> list[Preference]:
    """In the order said. Each place is judged by its own clause: "I like Room 2 but not Room 3"."""
    message = Message(text)
    locations = take_locations(message, business)
    rooms = take_rooms(message, business, locations[0].groups["id"] if locations else None)
    starts = sorted({0, *(found.start() for found in SLOTS.matches("next_clause", message.rest))})
    verdicts = [_verdict(message.rest[start:end]) for start, end in pairwise([*starts, len(message.rest)])]
    clause_of = {find.start: bisect_right(starts, find.start) - 1 for find in rooms + locations}
    # "Room 2 at Riverside" says nothing of the rest of Riverside.
    with_rooms = {clause_of[find.start] for find in rooms}
    finds = rooms + [find for find in locations if clause_of[find.start] not in with_rooms]
    found: list[Preference] = []
    turned_down = refused(message, finds)
    for find in sorted(finds, key=lambda find: find.start):
        own, *later = verdicts[clause_of[find.start] :]
        # With no verdict of its own, it shares that of the place before it, or else the next one given.
        given = [own, found[-1].liked if found else None, *later, True]
        liked = find not in turned_down and next(each for each in given if each is not None)
        found.append(Preference(find.groups["id"], find in rooms, liked))
    return found


def _verdict(clause: str) -> bool | None:
    return False if SLOTS.finds("dislike", clause) else SLOTS.finds("like", clause) or None
