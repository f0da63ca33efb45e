"""What a message asks about customers' accounts: which ones, and what to change."""

from typing import Any

from frontdesk.understanding.grammar.message import Message
from frontdesk.understanding.slots.finding import SLOTS, take_number, take_one
from frontdesk.understanding.slots.names import take_named

_DETAILS = ("name", "email", "phone", "account_status")


def take_changes(message: Message, asking: str | None, contact: dict[str, str | None]) -> dict[str, Any]:
    """`updates` and `field`. `contact` holds the e-mail address and phone number that the message gives."""
    named = [
        SLOTS.meaning("detail", words)
        for match in SLOTS.matches("change", message.folded)
        for words in match.groupdict().values()
    ]
    wanted = [detail for detail in named if detail]
    open_question = asking in ("field", "updates")
    if open_question:
        wanted += [SLOTS.meaning("detail", find.groups["detail"]) for find in message.look(SLOTS, "detail")]
    any_contact = open_question or asking in _DETAILS or SLOTS.finds("change_of_contact", message.rest)
    if "other" in wanted and contact["email"]:
        # As in "my new address is a@b.org".
        wanted = ["email" if detail == "other" else detail for detail in wanted]
    updates = {detail: value for detail, value in contact.items() if any_contact or detail in wanted}
    if asking in contact and not any(contact.values()) and (tried := take_one(message, f"attempt_{asking}")):
        updates[asking] = message.written[tried.start : tried.end]

    updates["name"] = take_named(message, "new_name", sure=True)
    if asking == "name" and not updates["name"]:
        cues = ("name_stated", "name_answer")
        updates["name"] = next((name for cue in cues if (name := take_named(message, cue, sure=True))), None)
    status = take_one(message, "new_status")
    if not status and (asking == "account_status" or open_question):
        status = take_one(message, "status_answer")
    if status:
        updates["account_status"] = SLOTS.meaning("status", status.groups["status"])

    if SLOTS.finds("erasure", message.folded):
        wanted.append("other")

    given = {detail: value for detail, value in updates.items() if value}
    return {"updates": given or None, "field": next((each for each in wanted if each not in given), None)}


def take_filters(message: Message) -> dict[str, Any]:
    """Which customers to list."""
    found: dict[str, Any] = {"max_results": take_number(message, "max_results")}
    if find := next(SLOTS.matches("status_filter", message.folded), None):
        status = SLOTS.meaning("status", find["status"])
        if find.groupdict().get("negated"):
            status = "active" if status == "disabled" else "disabled"
        found["account_status"] = status
    if SLOTS.finds("without_open_tickets", message.folded):
        found["with_open_tickets"] = False
    elif SLOTS.finds("with_open_tickets", message.folded):
        found["with_open_tickets"] = True
    return found
