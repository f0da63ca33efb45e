"""Hears staff ask for what only the console does, which would else be taken for the nearest job."""

from language.grammar import Grammar
from language.grammar.message import Message
from language.slots.places import take_rooms
from language.understanding import Request, Situation

CONSOLE = Grammar("console")

_KINDS = ("blocks", "approvals", "settings", "replies", "erasure", "many_tickets")


def console_request(text: str, situation: Situation) -> Request | None:
    if situation.role != "staff" or situation.asking in ("text", "comment"):
        return None
    message = Message(text)
    take_rooms(message, situation.business)
    kind = next((each for each in _KINDS if CONSOLE.finds(each, message.rest)), None)
    return Request(intent="small_talk", kind=kind, text=text) if kind else None
