"""Who may use each tool, and whose approval it needs unless `frontdesk.toml` says otherwise."""

from dataclasses import dataclass

from frontdesk.domain.business import Policy
from frontdesk.domain.caller import Role

_EVERYONE: tuple[Role, ...] = ("visitor", "customer", "staff")
_SIGNED_IN: tuple[Role, ...] = ("customer", "staff")
_GUESTS: tuple[Role, ...] = ("visitor", "customer")
_STAFF: tuple[Role, ...] = ("staff",)


@dataclass(frozen=True)
class Rule:
    roles: tuple[Role, ...]
    policy: Policy = "none"


UNLISTED_READ, UNLISTED_WRITE = Rule(_STAFF), Rule(_STAFF, "staff")
"""A built-in tool that is not named below is never more open than this."""

RULES = {
    "feedback.collect_feedback": Rule(_EVERYONE),
    "feedback.rate_feedback": Rule(_EVERYONE),
    "feedback.add_contact": Rule(_EVERYONE),
    "feedback.answer_on_feedback": Rule(_GUESTS),
    "feedback.withdraw_feedback": Rule(_EVERYONE, "requester"),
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
    "customers.add_ticket_contact": Rule(_EVERYONE),
    "customers.add_to_ticket": Rule(_GUESTS, "requester"),
    "customers.answer_on_ticket": Rule(_GUESTS),
    "customers.reply_to_ticket": Rule(_STAFF, "requester"),
    "customers.merge_tickets": Rule(_STAFF, "requester"),
    "customers.assign_ticket": Rule(_STAFF, "requester"),
    "customers.comment_on_ticket": Rule(_STAFF, "requester"),
    "customers.set_ticket_priority": Rule(_STAFF, "requester"),
    "customers.close_ticket": Rule(_STAFF, "requester"),
    "customers.reopen_ticket": Rule(_STAFF, "requester"),
    "docs.search_docs": Rule(_EVERYONE),
    "docs.list_docs": Rule(_EVERYONE),
    "docs.read_doc": Rule(_EVERYONE),
    "docs.keep_question": Rule(_EVERYONE),
    "docs.list_unanswered_questions": Rule(_STAFF),
    "rooms.list_rooms": Rule(_EVERYONE),
    "rooms.list_idle_meeting_rooms": Rule(_EVERYONE),
    "rooms.list_free_times": Rule(_EVERYONE),
    "rooms.list_bookings": Rule(_EVERYONE),
    "rooms.book_meeting_room": Rule(_EVERYONE, "requester"),
    "rooms.list_rooms_for_series": Rule(_EVERYONE),
    "rooms.book_series": Rule(_EVERYONE, "requester"),
    "rooms.note_booking": Rule(_EVERYONE, "requester"),
    "rooms.report_late": Rule(_EVERYONE),
    "rooms.send_booking_link": Rule(_EVERYONE),
    "rooms.booking_calendar": Rule(_EVERYONE),
    "rooms.mark_attendance": Rule(_STAFF, "requester"),
    "rooms.move_booking": Rule(_EVERYONE, "requester"),
    "rooms.cancel_booking": Rule(_EVERYONE, "requester"),
    "notes.remember": Rule(_EVERYONE),
    "notes.list_memories": Rule(_EVERYONE),
    "notes.forget": Rule(_EVERYONE),
    "notes.forget_everything": Rule(_EVERYONE, "requester"),
    "notes.add_task": Rule(_STAFF, "requester"),
    "notes.list_tasks": Rule(_STAFF),
    "notes.complete_task": Rule(_STAFF, "requester"),
}

NEEDS_NO_CALLER = {
    "feedback.collect_feedback",
    "feedback.analyze_sentiment",
    "customers.create_ticket",
    "rooms.list_rooms",
    "rooms.list_idle_meeting_rooms",
    "rooms.list_free_times",
    "rooms.book_meeting_room",
    "rooms.list_rooms_for_series",
    "rooms.book_series",
}
"""All that anyone but staff may use of a replacement that does not know callers."""

ESSENTIAL = {
    "feedback": {"collect_feedback", "analyze_sentiment"},
    "customers": {
        "fetch_customer",
        "list_customers",
        "modify_customer",
        "create_ticket",
        "get_complete_history",
    },
    "rooms": {"list_idle_meeting_rooms", "book_meeting_room", "list_bookings", "cancel_booking"},
    "docs": {"search_docs", "list_docs"},
    "notes": {"remember", "list_memories", "forget", "add_task", "list_tasks", "complete_task"},
}
"""The tools that a server must have to replace the built-in one of its name."""

WHOSE_RECORD = ("customer_id", "booking_id", "block_id", "ticket_id", "feedback_id", "memory_id", "task_id")
"""Arguments that say whose record a call touches. An edit cannot change them."""
