"""Decides whether a ranking is sure enough to act on, and what to offer when it is not."""

from collections.abc import Mapping

from frontdesk.domain.caller import Role
from frontdesk.understanding.details import Details
from frontdesk.understanding.ranking import FRAGMENT, Candidate, Ranking
from frontdesk.understanding.reader import Intent

_TO_READ = 0.4
_TO_WRITE = 0.6
_NEVER_OFFERED = {FRAGMENT, "small_talk", "out_of_scope"}
FOR_STAFF = {"analyze_feedback", "list_customers", "manage_tasks", "use_tools"}
_SUGGESTED_BY = {
    "room_id": ("book_room", "find_room"),
    "when": ("book_room", "find_room"),
    "people": ("book_room", "find_room"),
    "booking_id": ("list_bookings", "cancel_booking"),
    "customer_id": ("customer_lookup", "support_request"),
    "email": ("update_customer", "human_handoff"),
    "phone": ("update_customer", "human_handoff"),
}
"""What a detail on its own may be asking for."""


def sure_of(ranking: Ranking, slots: Details, intents: Mapping[str, Intent], role: Role) -> Candidate | None:
    best = next(candidate for candidate in ranking if candidate.intent != FRAGMENT)
    # The opinion reader learns from other sentences, so a feeling about a topic is a second witness.
    is_review = (best.intent, best.kind) == ("give_feedback", "") and _has_verdict(slots)
    needed = _TO_WRITE if intents[best.intent].writes and not is_review else _TO_READ
    # Staff pass on "her" trouble, not a review.
    is_their_trouble = slots.same_customer and slots.sentiment == "negative" and not slots.topics
    if best.intent == "give_feedback" and is_their_trouble:
        return Candidate("support_request", "", best.probability)
    if best.probability >= needed and best.intent != "out_of_scope":
        return best
    # A look-up changes nothing, and it is why staff type a customer's name.
    if role == "staff" and slots.customer_name and not (slots.when or slots.updates):
        return Candidate("customer_lookup", "", best.probability)
    if best.probability >= needed:
        return best
    if slots.ticket_id:
        return Candidate("check_status", "", best.probability)
    # Nor does a look at a room that is named with a time, which ends in an offer to book.
    if best.intent in _SUGGESTED_BY["room_id"] and slots.room_id and slots.start_time:
        return Candidate("find_room", "", best.probability)
    return None


def best_guesses(ranking: Ranking, slots: Details, role: Role) -> list[Candidate]:
    barred = _NEVER_OFFERED if role == "staff" else _NEVER_OFFERED | FOR_STAFF
    offered = [candidate for candidate in ranking if candidate.intent not in barred]
    # Any sentence about oneself is a little like a thing to remember.
    offered[1:] = [candidate for candidate in offered[1:] if candidate.intent != "remember"]
    if ranking[0].intent == FRAGMENT:
        names = next((names for slot, names in _SUGGESTED_BY.items() if getattr(slots, slot)), ())
        known = {candidate.intent for candidate in offered}
        if suggested := [Candidate(name, "", 0) for name in names if name in known]:
            return suggested
    return offered[:2]


def _has_verdict(slots: Details) -> bool:
    return bool(slots.topics) and slots.sentiment in ("positive", "negative")
