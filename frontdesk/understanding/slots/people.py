"""Head counts."""

from frontdesk.understanding.grammar.message import Find, Message
from frontdesk.understanding.grammar.numbers import whole
from frontdesk.understanding.slots.finding import SLOTS, meant


def take_stated_people(message: Message) -> int | None:
    """A count that says what it counts. Of "4 to 6 people" the larger, since all must fit."""
    chosen = meant(message, message.take(SLOTS, "party") + message.take(SLOTS, "people"))
    return _count(chosen) or None if chosen else None


def _count(find: Find) -> int:
    if "number" in find.groups:
        return whole(find.groups["number"]) + ("speaker" in find.groups)
    # "Me, my wife and our 2 kids" adds up.
    members = (member.groupdict() for member in SLOTS.matches("member", find.match[0]))
    return sum(
        whole(each["number"]) if each.get("number") else 2 if each.get("pair") else 1 for each in members
    )
