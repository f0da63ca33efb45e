"""Finds the words of a message that speak of time."""

from dataclasses import dataclass, field

from frontdesk.understanding.grammar import MARKS
from frontdesk.understanding.grammar.message import Find, Message
from frontdesk.understanding.times.days import TIMES
from frontdesk.understanding.times.shifts import take_shifts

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

    def between(self, start: int, end: int) -> "Pieces":
        kinds = (self.days, self.parts, self.clocks, self.lengths, self.offsets, self.shifts, self.wholes)
        return Pieces(*([find for find in finds if start <= find.start < end] for finds in kinds))


def find_pieces(message: Message, asking: str | None) -> Pieces:
    """The surest patterns go first; a bare number is a time only by what is left around it."""
    message.take(TIMES, "address")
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
    if not clocks and not offsets:
        offsets += message.take(TIMES, "now", "CLOCK")
    kinds = (days, parts, clocks, lengths, offsets, shifts, wholes)
    return Pieces(*(_meant(message, finds) for finds in kinds))


def before(message: Message, find: Find) -> str:
    """The words that lead up to a find, less days and parts of days."""
    return " ".join(message.rest[max(0, find.start - _CONTEXT) : find.start].translate(_ASIDE).split())


def after(message: Message, find: Find) -> str:
    return " ".join(message.rest[find.end : find.end + _CONTEXT].translate(_ASIDE).split())


def _meant(message: Message, finds: list[Find]) -> list[Find]:
    """In order, less those that are turned down: "not at 2", "周三不行"."""
    return [
        find
        for find in sorted(finds, key=lambda find: find.start)
        if not TIMES.finds("refused_before", message.rest[max(0, find.start - _CONTEXT) : find.start])
        and not TIMES.finds("refused_after", message.rest[find.end : find.end + _CONTEXT])
    ]
