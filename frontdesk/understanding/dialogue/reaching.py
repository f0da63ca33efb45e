"""Tells a message that says how to reach its writer from one that merely has an address in it."""

import re
import unicodedata
from dataclasses import replace

from frontdesk.understanding.details import Details
from frontdesk.understanding.dialogue.phrases import cue_pattern, is_only, plain
from frontdesk.understanding.dialogue.requests import Heard, Request
from frontdesk.understanding.reader import Situation
from frontdesk.understanding.slots import read_slots
from frontdesk.understanding.slots.finding import SLOTS

# What an address by itself is mistaken for.
_MISHEARD = ("update_customer", "customer_lookup", "small_talk", "out_of_scope", "remember")
_HAS_ONE = re.compile(r"[@＠]|(?:\d\D{0,3}){7}")
_CLAUSE_END = re.compile(r"[。！？；，\n]|[!?;,.](?=\s|$)")
_BROKEN_ADDRESS = re.compile(r"[\w.+-]{1,64}@[\w.,-]{0,64}")


def how_to_reach(text: str, situation: Situation, *, asked: bool) -> tuple[Details, bool] | None:
    """The details in a clause such as "call me on …", and whether the message says nothing else.

    Just after the desk has `asked`, any wording will do.
    """
    if not _HAS_ONE.search(text):
        return (Details(), True) if asked and SLOTS.finds("other_contact", plain(text)) else None
    read = read_slots(text, replace(situation, job=None, asking="contact"))
    details = Details(customer_name=read.customer_name, email=read.email, phone=read.phone)
    ways = list(filter(None, [read.email, read.phone]))
    if not ways:
        return (Details(), True) if _BROKEN_ADDRESS.fullmatch(text.strip()) else None
    marked = unicodedata.normalize("NFKC", text.replace("，", "\n"))
    for way in ways:
        marked = marked.replace(way, "@")
    marked = marked.replace(read.customer_name, " ") if read.customer_name else marked
    clauses = [
        each for part in _CLAUSE_END.split(marked) for each in cue_pattern("joins", "adds").split(part)
    ]
    bare = [is_only(each.replace("@", " "), "reaches") for each in clauses]
    gives = any(is_bare and "@" in each for each, is_bare in zip(clauses, bare, strict=True))
    return (details, all(bare)) if gives or asked else None


def with_contact(heard: Heard, text: str, situation: Situation) -> Heard:
    """Led by a request to keep the details, if the message gives them for a complaint or a ticket."""
    known = situation.known
    waiting = situation.job if situation.asking in ("contact", "approval") else None
    has_matter = known.own_complaints or known.own_tickets or waiting == "support_request"
    if situation.role != "visitor" or not (known.contact_asked or has_matter) or waiting == "book_room":
        return heard
    if (given := how_to_reach(text, situation, asked=known.just_invited)) is None:
        return heard
    details, alone = given
    keep = [Request(intent="add_contact", text=text, slots=details)]
    others = [each for each in heard.requests if not alone and each.intent not in _MISHEARD]
    # "Call me about a quote on …" is a message for staff, and no review.
    others = [each for each in others if (each.intent, each.slots.sentiment) != ("give_feedback", "neutral")]
    if waiting == "support_request" and (details.email or details.phone):
        if not alone:
            return heard
        # The ticket is proposed again with them in it, which is confirmation enough.
        keep = keep if known.own_complaints or known.own_tickets else []
        others = [Request(intent=waiting, text=text, slots=details, continues=True)]
    elif any(each.intent == "book_room" for each in others):
        return heard
    update = {"requests": [*keep, *others], "slots": details, "guesses": [], "unheard": []}
    return heard.model_copy(update=update | ({"answer": None} if alone else {}))
