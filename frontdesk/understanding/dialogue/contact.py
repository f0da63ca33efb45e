"""Tells a message that says how to reach its writer from one that merely has an address in it."""

import re
import unicodedata
from dataclasses import replace

from frontdesk.understanding.commands import Start
from frontdesk.understanding.details import Details
from frontdesk.understanding.dialogue.clauses import clauses_of
from frontdesk.understanding.dialogue.utterance import Utterance
from frontdesk.understanding.phrases import plain
from frontdesk.understanding.reader import serving
from frontdesk.understanding.slots import read_slots
from frontdesk.understanding.slots.finding import SLOTS
from frontdesk.understanding.vocabulary import words_of

_HAS_ONE = re.compile(r"[@＠]|(?:\d\D{0,3}){7}")
_BROKEN_ADDRESS = re.compile(r"[\w.+-]{1,64}@[\w.,-]{0,64}")


def with_contact(commands: list[Start], text: str, utterance: Utterance) -> list[Start] | None:
    """Led by a request to keep the details, if the message gives them for a complaint or a ticket."""
    situation, known = utterance.situation, utterance.situation.known
    waiting = (
        situation.intents.get(situation.job or "") if situation.asking in ("contact", "approval") else None
    )
    is_for_ticket = waiting is not None and "pass_on" in waiting.on
    if situation.role != "visitor" or not (is_for_ticket or known.has_a_matter):
        return None
    if waiting and not is_for_ticket and "email" in waiting.slots.model_fields:
        return None
    if (given := _how_to_reach(text, utterance)) is None:
        return None
    details, alone = given
    keep = utterance.commands(serving(situation.intents, "contact"), "", text, details)
    if waiting and is_for_ticket and (details.email or details.phone):
        # The ticket is proposed again with them in it, which is confirmation enough.
        again = utterance.commands(waiting.name, "", text, details, "set")
        return [*(keep if known.own_complaints or known.own_tickets else []), *again] if alone else None
    others = [each for each in commands if not alone and not _is_misheard(each, utterance)]
    is_for_another = any(
        {"email", "when"} <= utterance.job(each).slots.model_fields.keys() for each in others
    )
    return None if is_for_another else [*keep, *others]


def _is_misheard(request: Start, utterance: Utterance) -> bool:
    """An address sounds like a change to an account, like a thing to remember, and like a bland review."""
    job = utterance.job(request)
    fields = job.slots.model_fields
    if utterance.asks_nothing(request) or request.slots.get("sentiment") == "neutral":
        return True
    return "email" not in fields if job.hints.verbatim else "email" in fields and "when" not in fields


def _how_to_reach(text: str, utterance: Utterance) -> tuple[Details, bool] | None:
    """The details, and whether the message says nothing else. After an invitation, any wording will do."""
    situation = utterance.situation
    asked, name = situation.known.just_invited, serving(situation.intents, "contact")
    if not _HAS_ONE.search(text):
        return (Details(), True) if asked and SLOTS.finds("other_contact", plain(text)) else None
    read = read_slots(text, replace(situation, job=None, asking="contact"))
    if not (ways := list(filter(None, [read.email, read.phone]))):
        return (Details(), True) if _BROKEN_ADDRESS.fullmatch(text.strip()) else None
    marked = unicodedata.normalize("NFKC", text.replace("，", "\n"))
    for way in ways:
        marked = marked.replace(way, " @ ")
    clauses = clauses_of(marked.replace(read.customer_name, " ") if read.customer_name else marked)
    # Pairs of letters are left out, since a few examples cannot hold them all.
    words = [{word for word in words_of(each) if word.isascii() or len(word) == 1} for each in clauses]
    bare = [not utterance.vocabulary.lacking(each, lambda label: label[0] == name) for each in words]
    gives = any(is_bare and "@" in each for each, is_bare in zip(clauses, bare, strict=True))
    details = Details(customer_name=read.customer_name, email=read.email, phone=read.phone)
    return (details, all(bare)) if gives or asked else None
