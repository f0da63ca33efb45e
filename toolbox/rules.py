"""Who may use each tool, and whose approval it needs unless `frontdesk.toml` says otherwise."""

from dataclasses import dataclass

from domain.business import Policy
from domain.caller import Role

_EVERYONE: tuple[Role, ...] = ("visitor", "customer", "staff")
_SIGNED_IN: tuple[Role, ...] = ("customer", "staff")
_STAFF: tuple[Role, ...] = ("staff",)


@dataclass(frozen=True)
class Rule:
    roles: tuple[Role, ...]
    policy: Policy = "none"


UNLISTED = Rule(_STAFF, "staff")
"""A tool that is not named below is never more open than this."""

RULES = {
    "feedback.collect_feedback": Rule(_EVERYONE),
    "feedback.rate_feedback": Rule(_EVERYONE),
    "feedback.analyze_sentiment": Rule(_EVERYONE),
    "feedback.list_feedback": Rule(_EVERYONE),
    "feedback.summarize_feedback": Rule(_STAFF),
    "customers.fetch_customer": Rule(_SIGNED_IN),
    "customers.get_complete_history": Rule(_SIGNED_IN),
    "customers.list_customers": Rule(_STAFF),
    "customers.add_customer": Rule(_STAFF, "staff"),
    "customers.modify_customer": Rule(_SIGNED_IN, "staff"),
    "customers.create_ticket": Rule(_EVERYONE, "requester"),
    "customers.list_tickets": Rule(_EVERYONE),
    "rooms.list_rooms": Rule(_EVERYONE),
    "rooms.list_idle_meeting_rooms": Rule(_EVERYONE),
    "rooms.list_bookings": Rule(_EVERYONE),
    "rooms.book_meeting_room": Rule(_EVERYONE, "requester"),
    "rooms.move_booking": Rule(_EVERYONE, "requester"),
    "rooms.cancel_booking": Rule(_EVERYONE, "requester"),
}

WHOSE_RECORD = ("customer_id", "booking_id", "ticket_id", "feedback_id", "memory_id", "task_id")
"""Arguments that say whose record a call touches. An edit cannot change them."""
