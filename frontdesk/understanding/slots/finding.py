"""The slots' grammar, and which of several values a person means."""

from pathlib import Path

from frontdesk.understanding.grammar import Grammar
from frontdesk.understanding.grammar.message import Find, Message
from frontdesk.understanding.grammar.numbers import whole
from frontdesk.understanding.times.days import TIMES

SLOTS = Grammar("slots", Path(__file__).with_name("figures.toml"))

_CONTEXT = 60


def meant(message: Message, finds: list[Find]) -> Find | None:
    """The first, unless it is turned down ("not 2") or corrected ("2, sorry, 3")."""
    chosen, turned_down = None, refused(message, finds)
    for find in sorted(finds, key=lambda find: find.start):
        if find in turned_down:
            continue
        if chosen is None or (find.start - chosen.end < _CONTEXT and _corrects(message, chosen, find)):
            chosen = find
    return chosen


def refused(message: Message, finds: list[Find]) -> list[Find]:
    """Both of "not 1 or 2"."""
    found: list[Find] = []
    for find in sorted(finds, key=lambda find: find.start):
        lead = message.folded[max(0, find.start - _CONTEXT) : find.start]
        if SLOTS.finds("refused_before", lead) or (
            found and SLOTS.finds("nor", message.folded[found[-1].end : find.start])
        ):
            found.append(find)
    return found


def take_one(message: Message, name: str) -> Find | None:
    return meant(message, message.take(SLOTS, name))


def take_number(message: Message, name: str) -> int | None:
    """A positive number that those patterns capture as `number`."""
    find = take_one(message, name)
    return whole(find.groups["number"]) or None if find else None


def _corrects(message: Message, earlier: Find, later: Find) -> bool:
    # The values themselves are left out: the dots of an address do not end a sentence.
    lead = message.rest[max(0, earlier.start - _CONTEXT) : later.start]
    between = len(lead) - (later.start - earlier.end)
    turns = [*TIMES.matches("turn", lead), *SLOTS.matches("turn", lead)]
    return any(turn.end() > between for turn in turns)
