"""What a question is about: one of the topics, or anything else."""

import re
from typing import Any

from frontdesk.domain.business import Business
from frontdesk.understanding.grammar.message import Find, Message
from frontdesk.understanding.inquiries.inquiry import INQUIRIES
from frontdesk.understanding.inquiries.verdicts import take_verdict
from frontdesk.understanding.slots.places import take_locations
from frontdesk.understanding.subjects.words import alternatives, topic_called
from frontdesk.understanding.times.days import TIMES

_CONTEXT = 60


def subject_in(message: Message, business: Business, *, follows: bool) -> dict[str, Any]:
    for find in (rest := leftovers(message)):
        lead, tail = message.folded[max(0, find.start - _CONTEXT) : find.start], message.folded[find.end :]
        cued = INQUIRIES.finds("subject_before", lead) or INQUIRIES.finds("subject_after", tail)
        if cued or (follows and len(rest) == 1 and next_subject(message, find)):
            return as_subject(_with_others(message, rest[rest.index(find) :]), business)
    # A topic's name needs no cue: "is the service any better?". Beside other words it may be no filter.
    topic = _topic(message.folded[rest[0].start : rest[0].end], business) if len(rest) == 1 else None
    return {"topic": topic, "about": None} if topic else {}


def as_subject(words: str, business: Business) -> dict[str, Any]:
    topic = _topic(words.lower(), business)
    listed = {_topic(each.strip(), business) for each in alternatives(words)}
    if topic is None and None not in listed:
        if len(listed) > 1:
            # A search for their names would miss most entries, and the whole analysis counts each topic.
            return {"topic": None, "about": None, "unapplied": (words,)}
        topic = listed.pop()
    return {"topic": topic, "about": None if topic else words}


def is_subject(words: str, business: Business) -> bool:
    """Unlike "feedback", "last week" or a location, which a chat model may take for one."""
    message = Message(words)
    take_locations(message, business)
    take_verdict(message)
    message.take(TIMES, "date")
    message.take(TIMES, "period")
    return len(words) <= _CONTEXT and bool(leftovers(message))


def leftovers(message: Message) -> list[Find]:
    """The runs of words that are neither a filter nor a way of asking."""
    message.take(INQUIRIES, "asking")
    return sorted(message.look(INQUIRIES, "subject"), key=lambda find: find.start)


def next_subject(message: Message, find: Find) -> bool:
    lead, tail = message.folded[: find.start], message.folded[find.end :]
    opens = INQUIRIES.finds("next_subject", lead) and not re.search(r"\w", message.rest[find.end :])
    return opens or INQUIRIES.finds("next_subject_after", tail)


def _with_others(message: Message, finds: list[Find]) -> str:
    """The first, and those that are listed with it: "the soup or the salads"."""
    listed = finds[:1]
    for find in finds[1:]:
        if INQUIRIES.finds("another_subject", message.folded[listed[-1].end : find.start]):
            listed.append(find)
    return ", ".join(message.written[each.start : each.end] for each in listed)


def _topic(words: str, business: Business) -> str | None:
    own = {name.lower().replace("_", " "): name for name in business.topics}
    bare = Message(words)
    judged = [bare.folded[: each.start] + bare.folded[each.end :] for each in bare.look(INQUIRIES, "judging")]
    forms = [words, words.removesuffix("s"), f"{words}s", *judged]
    named = (own.get(each) or topic_called(each) for each in forms)
    return next((topic for topic in named if topic in business.all_topics), None)
