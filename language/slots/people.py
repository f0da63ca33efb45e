"""Head counts."""

from language.slots.finding import SLOTS, meant, take_number
from language.times.message import Find, Message
from language.times.numbers import whole


def take_stated_people(message: Message) -> int | None:
    """A count that says what it counts. Of "4 to 6 people" the larger, since all must fit."""
    finds = message.take(SLOTS, "people")
    if not (chosen := meant(message, finds)):
        return None
    count = _count(chosen)
    for other in finds:
        # "2 adults and 2 children"
        joined = chosen.end <= other.start <= chosen.end + 8
        if joined and SLOTS.finds("and", message.folded[chosen.end : other.start]):
            count, chosen = count + _count(other), other
    return count or None


def take_implied_people(message: Message, asking: str | None) -> int | None:
    """From what is left once the times are read: "a room for 4", "my wife and I"."""
    if asking == "people" and (count := take_number(message, "people_answer")):
        return count
    if count := take_number(message, "people_implied"):
        return count
    if party := next(message.look(SLOTS, "party"), None):
        return sum(1 for _ in SLOTS.matches("person", message.rest[party.start : party.end]))
    return None


def _count(find: Find) -> int:
    return whole(find.groups["number"]) + ("speaker" in find.groups)
