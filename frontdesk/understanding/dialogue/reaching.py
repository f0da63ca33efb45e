"""Tells a message that says how to reach its writer from one that merely has an address in it."""

import re
import unicodedata
from dataclasses import replace

from frontdesk.domain.slots import Slots
from frontdesk.understanding.dialogue.phrases import cue_pattern, is_only, plain
from frontdesk.understanding.reader import Situation
from frontdesk.understanding.slots import read_slots
from frontdesk.understanding.slots.finding import SLOTS

_HAS_ONE = re.compile(r"[@＠]|(?:\d\D{0,3}){7}")
_CLAUSE_END = re.compile(r"[。！？；，\n]|[!?;,.](?=\s|$)")
_BROKEN_ADDRESS = re.compile(r"[\w.+-]{1,64}@[\w.,-]{0,64}")


def how_to_reach(text: str, situation: Situation, *, asked: bool) -> tuple[Slots, bool] | None:
    """The details in a clause such as "call me on …", and whether the message says nothing else.

    Just after the desk has `asked`, any wording will do.
    """
    if not _HAS_ONE.search(text):
        return (Slots(), True) if asked and SLOTS.finds("other_contact", plain(text)) else None
    read = read_slots(text, replace(situation, job=None, asking="contact"))
    details = Slots(customer_name=read.customer_name, email=read.email, phone=read.phone)
    ways = list(filter(None, [read.email, read.phone]))
    if not ways:
        return (Slots(), True) if _BROKEN_ADDRESS.fullmatch(text.strip()) else None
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
