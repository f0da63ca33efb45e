"""Head counts."""

from language.grammar.message import Find, Message
from language.grammar.numbers import whole
from language.slots.finding import SLOTS, meant, take_number


def take_stated_people(message: Message) -> int | None:
    """A count that says what it counts. Of "4 to 6 people" the larger, since all must fit."""
    chosen = meant(message, message.take(SLOTS, "party") + message.take(SLOTS, "people"))
    return _count(chosen) or None if chosen else None


def take_answered_people(message: Message) -> int | None:
    """A bare number, when the desk has asked how many."""
    return take_number(message, "people_answer")


def take_implied_people(message: Message) -> int | None:
    """From what is left once the times are read: "a room for 4"."""
    return take_number(message, "people_implied")


def _count(find: Find) -> int:
    if "number" in find.groups:
        return whole(find.groups["number"]) + ("speaker" in find.groups)
    # "Me, my wife and our 2 kids" adds up.
    members = (member.groupdict() for member in SLOTS.matches("member", find.match[0]))
    return sum(
        whole(each["number"]) if each.get("number") else 2 if each.get("pair") else 1 for each in members
    )
