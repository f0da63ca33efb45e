"""Hears staff ask for what only the console does, which would else be taken for the nearest job."""

from frontdesk.understanding.dialogue.requests import Request
from frontdesk.understanding.grammar import Grammar
from frontdesk.understanding.grammar.message import Message
from frontdesk.understanding.reader import Situation
from frontdesk.understanding.slots.places import take_rooms

CONSOLE = Grammar("console")

_KINDS = ("blocks", "approvals", "settings", "replies", "erasure", "many_tickets")


def console_request(text: str, situation: Situation) -> Request | None:
    if situation.role != "staff" or situation.asking in ("text", "comment"):
        return None
    message = Message(text)
    take_rooms(message, situation.business)
    kind = next((each for each in _KINDS if CONSOLE.finds(each, message.rest)), None)
    return Request(intent="use_console", kind=kind, text=text) if kind else None
