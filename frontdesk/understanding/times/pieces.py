"""Finds the words of a message that speak of time."""

from bisect import bisect_right
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from itertools import pairwise

from frontdesk.understanding.grammar import MARKS
from frontdesk.understanding.grammar.message import Find, Message
from frontdesk.understanding.times.days import TIMES
from frontdesk.understanding.times.shifts import take_shifts
from frontdesk.understanding.times.zones import take_zones

_ASIDE = {ord(MARKS["DAY"]): None, ord(MARKS["PART"]): None}
_CONTEXT = 60

ASKING_START = ("start", "start_time", "when", "day")
ASKING_END = ("end", "end_time")
_ASKING_NUMBER = ("people", "choice", "room_id", "customer_id", "ticket_id", "rating", "location")


@dataclass
class Pieces:
    days: list[Find] = field(default_factory=list)
    parts: list[Find] = field(default_factory=list)
    clocks: list[Find] = field(default_factory=list)
    lengths: list[Find] = field(default_factory=list)
    offsets: list[Find] = field(default_factory=list)
    """Times counted from now."""
    shifts: list[Find] = field(default_factory=list)
    wholes: list[Find] = field(default_factory=list)
    zones: list[Find] = field(default_factory=list)

    def between(self, start: int, end: int) -> "Pieces":
        return self.where(lambda find: start <= find.start < end)

    def where(self, keep: Callable[[Find], bool]) -> "Pieces":
        return Pieces(*(list(filter(keep, finds)) for finds in vars(self).values()))


def find_pieces(message: Message, asking: str | None) -> Pieces:
    """The surest patterns go first; a bare number is a time only by what is left around it."""
    message.take(TIMES, "address")
    zones = take_zones(message)
    shifts = take_shifts(message, asking)
    message.take(TIMES, "no_time")
    wholes = message.take(TIMES, "whole")
    if asking in _ASKING_NUMBER:
        message.take(TIMES, "pick")
    clocks = message.take(TIMES, "spoken_clock", "CLOCK")
    offsets = message.take(TIMES, "offset", "CLOCK")
    days = message.take(TIMES, "date", "DAY")
    lengths = message.take(TIMES, "length", "LENGTH")
    parts = message.take(TIMES, "part", "PART") + [day for day in days if "part" in day.groups]
    clocks += message.take(TIMES, "clock", "CLOCK")
    if asking in ASKING_END:
        lengths += message.take(TIMES, "length_answer", "LENGTH")
    if asking in ASKING_START + ASKING_END:
        offsets += message.take(TIMES, "offset_answer", "CLOCK")
        clocks += message.take(TIMES, "clock_answer", "CLOCK")
    if asking not in _ASKING_NUMBER:
        clocks += message.take(TIMES, "corrected_clock", "CLOCK")
    clocks += message.take(TIMES, "bare_clock", "CLOCK")
    clocks += message.take(TIMES, "range_clock", "CLOCK")
    if not offsets:
        offsets += message.take(TIMES, "now", "CLOCK")
    kinds = (days, parts, clocks, lengths, offsets, shifts, wholes, zones)
    return _without_asides(message, Pieces(*(_meant(message, finds) for finds in kinds)))


def from_the_request(message: Message, finds: list[Find]) -> list[Find]:
    """Those from the clause that asks for something onwards: "we arrive at 9, so book it for 11"."""
    if len(finds) < 2:
        return finds
    for start, end in _clauses(message.rest, max(0, finds[0].start - _CONTEXT), finds[-1].end + _CONTEXT):
        if TIMES.finds("request", message.rest[start:end]):
            later = [find for find in finds if find.start >= start]
            if later and later[0].start < end and not TIMES.finds("end_before", before(message, later[0])):
                return later
    return finds


def before(message: Message, find: Find) -> str:
    """The words that lead up to a find, less days and parts of days."""
    return " ".join(message.rest[max(0, find.start - _CONTEXT) : find.start].translate(_ASIDE).split())


def after(message: Message, find: Find) -> str:
    return " ".join(message.rest[find.end : find.end + _CONTEXT].translate(_ASIDE).split())


def _clauses(text: str, start: int, end: int) -> list[tuple[int, int]]:
    cuts = (start + cut.end() for cut in TIMES.matches("clause_end", text[start:end]))
    return list(pairwise(sorted({start, end, *cuts})))


def _without_asides(message: Message, pieces: Pieces) -> Pieces:
    """Less the times of a flight or a reminder. Its day stays when no other is given."""
    text, edges = message.rest, []
    if not TIMES.finds("aside", text):
        return pieces
    for start, end in _clauses(text, 0, len(text)):
        end = min((start + ask.start() for ask in TIMES.matches("request", text[start:end])), default=end)
        if TIMES.finds("aside", text[start:end]):
            edges += [start, end]
    kept = pieces.where(lambda find: bisect_right(edges, find.start) % 2 == 0)
    if not (kept.clocks or TIMES.finds("request", text)):
        return pieces
    return replace(kept, days=kept.days or pieces.days)


def _meant(message: Message, finds: list[Find]) -> list[Find]:
    """In order, less those that are turned down: "not at 2", "周三不行"."""
    return [
        find
        for find in sorted(finds, key=lambda find: find.start)
        if not TIMES.finds("refused_before", message.rest[max(0, find.start - _CONTEXT) : find.start])
        and not TIMES.finds("refused_after", message.rest[find.end : find.end + _CONTEXT])
    ]
