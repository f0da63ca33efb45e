"""E-mail addresses and phone numbers."""

from frontdesk.understanding.grammar.message import Find, Message
from frontdesk.understanding.slots.finding import SLOTS, meant


def is_given_as_own(before: str, after: str) -> bool:
    """Whether the words around an address or a number say that it is the writer's."""
    is_alone = not any(map(str.isalnum, before + after))
    return is_alone or SLOTS.finds("own_contact_before", Message(before[-80:]).folded)


def take_email(message: Message) -> str | None:
    find = _meant(message, message.take(SLOTS, "email", "CONTACT"))
    return message.written[find.start : find.end] if find else None


def take_phone(message: Message) -> str | None:
    """As written, since its spacing is how its owner knows it.

    `phonenumbers` finds a number with no + only if it is told the country, which a message does not say.
    """
    message.take(SLOTS, "no_phone")
    finds = []
    for find in message.look(SLOTS, "phone"):
        if 7 <= sum(map(str.isdigit, message.rest[find.start : find.end])) <= 15:
            message.strike(find.start, find.end, "CONTACT")
            finds.append(find)
    chosen = _meant(message, finds)
    return message.written[chosen.start : chosen.end] if chosen else None


def _meant(message: Message, finds: list[Find]) -> Find | None:
    """Never a colleague's, which would get the writer's booking link and staff's replies."""
    leads = [message.folded[max(0, find.start - 80) : find.start] for find in finds]
    own = [
        find
        for find, lead in zip(finds, leads, strict=True)
        if not SLOTS.finds("anothers_contact_before", lead)
    ]
    return meant(message, own)
