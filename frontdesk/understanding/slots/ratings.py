"""Ratings on any common scale, as 1 to 5."""

import re

from frontdesk.understanding.grammar.message import Find, Message
from frontdesk.understanding.grammar.numbers import amount
from frontdesk.understanding.slots.finding import SLOTS, meant
from frontdesk.understanding.times.pieces import ASKING_END, ASKING_START

_IN_CLOSING_BRACKETS = re.compile(r"[(（]([^()（）]{1,20})[)）]\s*$")


def closing_rating(text: str) -> int | None:
    """The stars that the chat page's form puts after the words. They outweigh any score among those."""
    closing = _IN_CLOSING_BRACKETS.search(text)
    if closing is None:
        return None
    message = Message(closing[1])
    rating = take_rating(message, None, after_feedback=False)
    return None if any(map(str.isalnum, message.rest)) else rating


def take_rating(message: Message, asking: str | None, *, after_feedback: bool) -> int | None:
    message.take(SLOTS, "no_rating")
    finds = message.take(SLOTS, "rating")
    for find in message.look(SLOTS, "rating_or_date"):
        if asking not in ASKING_START + ASKING_END and not _is_date(message, find):
            message.strike(find.start, find.end)
            finds.append(find)
    if asking == "rating":
        finds += message.take(SLOTS, "rating_answer")
    if after_feedback:
        finds += message.take(SLOTS, "rating_corrected")
    finds = [find for find in finds if _stars(find)]
    overall = [
        find for find in finds if SLOTS.finds("overall", message.folded[max(0, find.start - 30) : find.start])
    ]
    chosen = meant(message, overall or finds)
    return _stars(chosen) if chosen else None


def _is_date(message: Message, find: Find) -> bool:
    before, after = message.rest[max(0, find.start - 20) : find.start], message.rest[find.end : find.end + 20]
    return SLOTS.finds("date_before", before) or SLOTS.finds("date_goes_on", after)


def _stars(find: Find) -> int | None:
    groups = find.groups
    if "symbols" in groups:
        return min(len(groups["symbols"].replace(" ", "")), 5)
    if "verdict" in groups:
        verdict: int = SLOTS.meaning("verdict", groups["verdict"])
        return verdict
    score = amount(groups["score"]) + 0.5 * ("half" in groups or "and_half" in groups)
    if "scale" in groups:
        scale = amount(groups["scale"])
    else:
        scale = 5 if score <= 5 or "stars" in groups else 10 if score <= 10 else 100
    # "11 out of 10" is praise; "30 stars" is not a rating.
    if not scale or score > scale * 1.2:
        return None
    return min(max(int(score * 5 / scale + 0.5), 1), 5)
