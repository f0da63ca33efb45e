"""Strikes a question's filters out one kind at a time. What is left may be its subject."""

from datetime import date
from typing import Any

from frontdesk.domain.business import Business
from frontdesk.understanding.grammar.message import Message
from frontdesk.understanding.grammar.numbers import whole
from frontdesk.understanding.inquiries.days import take_days
from frontdesk.understanding.inquiries.inquiry import INQUIRIES, Inquiry
from frontdesk.understanding.inquiries.subject import leftovers, next_subject, subject_in
from frontdesk.understanding.inquiries.verdicts import is_turned_down, take_ranking, take_verdict
from frontdesk.understanding.slots.places import take_locations

_LONGEST_FOLLOW_UP = 60
_LONGEST_SURE = 120
_LONGEST_READ = 500
_VIEWS = {"list": "list", "count": "count", "explain": ""}


def read_inquiry(text: str, business: Business, today: date, earlier: Inquiry | None = None) -> Inquiry:
    """A follow-up changes only what it names of the `earlier` one."""
    message, base = Message(text[:_LONGEST_READ]), earlier or Inquiry()
    if base.view == "list" and INQUIRIES.finds("compares", message.folded):
        base = base.model_copy(update={"view": ""})
    if INQUIRIES.finds("no_filters", message.folded):
        base = Inquiry(view=base.view)
    found = _filters(message, business, today, base)
    beyond = [message.written[each.start : each.end] for each in message.take(INQUIRIES, "beyond")]
    found |= subject_in(message, business, follows=earlier is not None)
    found["unapplied"] = (*beyond, *found.get("unapplied", ()))
    return base.model_copy(update={"unknown_place": None, **found})


def is_inquiry(text: str, business: Business, today: date) -> bool:
    """Whether its form settles it. In "what do people say about X" an odd X would sway a classifier."""
    message = Message(text)
    if len(text) > _LONGEST_SURE or INQUIRIES.finds("says_more", message.folded):
        return False
    if INQUIRIES.finds("surely", message.folded):
        return True
    if INQUIRIES.finds("of_entries", message.folded):
        return bool(_filters(message, business, today, Inquiry()).get("period")) and not leftovers(message)
    if not INQUIRIES.finds("compares", message.folded):
        return False
    found = _filters(message, business, today, Inquiry())
    return bool(found.get("against") or len(found.get("locations", ())) > 1) and not leftovers(message)


def refines(text: str, business: Business, today: date) -> bool:
    """Whether the words only change the analysis in hand: "only the negative ones", "what about parking?"."""
    message = Message(text)
    afresh = INQUIRIES.finds("afresh", message.folded) and not INQUIRIES.finds("goes_on", message.folded)
    if afresh or len(text) > _LONGEST_FOLLOW_UP:
        return False
    found = _filters(message, business, today, Inquiry())
    rest = leftovers(message)
    return len(rest) == 1 and next_subject(message, rest[0]) if rest else bool(found)


def _filters(message: Message, business: Business, today: date, earlier: Inquiry) -> dict[str, Any]:
    text = message.folded
    compares = INQUIRIES.finds("compares", text)
    found: dict[str, Any] = {"compares": True} if compares else {}
    if view := next((name for name in _VIEWS if INQUIRIES.finds(name, text)), None):
        found["view"] = _VIEWS[view]
    if INQUIRIES.finds("any_subject", text):
        found |= {"topic": None, "about": None}
    named = take_locations(message, business)
    ranks_places = INQUIRIES.finds("ranks_places", text)
    ranks = INQUIRIES.finds("ranks", text)
    is_between = len(named) > 1 and not INQUIRIES.finds("judged_entries", text)
    if ranks_places or (ranks and is_between):
        found |= take_ranking(message, of_places=True) | {"view": ""}
    elif view != "list" and (ranks or is_between):
        found |= take_ranking(message, of_places=False)
    else:
        found |= take_verdict(message)
    found |= take_days(message, today, business, earlier, compares=compares)
    for find in message.take(INQUIRIES, "how_many"):
        if view == "list":
            found["limit"] = whole(find.groups["count"]) or None
    message.take(INQUIRIES, "any_subject")

    every = [place.id for place in business.locations]
    refused = [find.groups["id"] for find in named if is_turned_down(message, find)]
    places = [find.groups["id"] for find in named if find.groups["id"] not in refused]
    if message.take(INQUIRIES, "other_place") or (refused and not places):
        known = places or refused or earlier.locations
        others = [each for each in every if each not in known]
        places = [*known, *others] if compares or places else others
    elif (message.take(INQUIRIES, "each_place") or ranks_places) and len(places) < 2:
        places = every
    elif len(places) == 1 and INQUIRIES.finds("compares_first", text):
        places = [*earlier.locations, *places]
    if places or message.take(INQUIRIES, "every_place"):
        return found | {"locations": tuple(dict.fromkeys(places))}
    for find in message.look(INQUIRIES, "unknown_place"):
        name = message.written[find.start : find.end]
        is_ours = name.casefold() in business.name.casefold()
        if len(every) > 1 and not is_ours and not INQUIRIES.finds("no_place", find.groups["it"]):
            message.strike(find.start, find.end)
            return found | {"unknown_place": name}
    return found
