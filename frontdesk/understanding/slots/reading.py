"""Reads every slot of a message, those with the plainest marks first."""

from copy import copy
from typing import Any

from frontdesk.domain.slots import TIME_FORMAT, When
from frontdesk.understanding.details import Details
from frontdesk.understanding.grammar.message import Message
from frontdesk.understanding.grammar.numbers import whole
from frontdesk.understanding.reader import Situation
from frontdesk.understanding.slots.accounts import take_changes, take_filters
from frontdesk.understanding.slots.contacts import take_email, take_phone
from frontdesk.understanding.slots.finding import SLOTS, meant, refused, take_number, take_one
from frontdesk.understanding.slots.names import take_name, take_named
from frontdesk.understanding.slots.people import take_stated_people
from frontdesk.understanding.slots.places import take_location, take_rooms
from frontdesk.understanding.slots.ratings import closing_rating, take_rating
from frontdesk.understanding.times import resolve
from frontdesk.understanding.times.periods import take_period
from frontdesk.understanding.times.reading import take_times


def read_slots(text: str, situation: Situation) -> Details:
    """All but sentiment and topics, which are no matter of grammar."""
    message, asking, business = Message(text), situation.asking, situation.business
    found: dict[str, Any] = {"email": take_email(message), "booking_id": _take_reference(message, asking)}
    for name in ("customer_id", "ticket_id"):
        found[name] = take_number(message, name)
        if asking == name and not found[name]:
            found[name] = take_number(message, "number_answer")
    found["phone"] = take_phone(message)
    found["choice"] = _take_choice(message, asking)
    contact = {detail: found[detail] for detail in ("email", "phone")}
    # A change of status strikes out the words around it, and the customer's name may be among them.
    sought = _sought(copy(message), situation) if situation.role == "staff" else None
    found |= take_changes(message, asking, contact)
    if "account_status" not in (found["updates"] or {}):
        found |= take_filters(message)
    if asking is None and _takes(situation, "same_customer") and not _takes(situation, "when", "updates"):
        found["customer_id"] = found["customer_id"] or take_number(message, "next_customer")
    found |= _remarks(message, situation)
    found["location"] = take_location(message, business, asking)
    rating = take_rating(message, asking, after_feedback=asking is None and _takes(situation, "rating"))
    found["rating"] = closing_rating(text) or rating
    found["people"] = take_stated_people(message)
    if asking == "people" and not found["people"]:
        found["people"] = take_number(message, "people_answer")
    rooms = take_rooms(message, business, found["location"], asking)
    found["room_id"] = room.groups["id"] if (room := meant(message, rooms)) else None
    found["table"] = None if rooms else found["table"]
    found["unwanted_rooms"] = [each.groups["id"] for each in refused(message, rooms)] or None
    found["customer_name"] = take_name(message, asking, any(contact.values())) or sought
    found["priority_level"] = _priority(message)

    # What is left cannot mistake "I'm April" or "4/5" for a date.
    found["period"] = take_period(copy(message), situation.now.date(), business)
    when, found["booked_for"] = take_times(message, situation.now, asking, business)
    found["several"] = found["several"] or SLOTS.finds("several_times", message.rest) or None
    # With the times gone, "a room for 4" can only count people.
    found["people"] = found["people"] or take_number(message, "people_implied")
    return Details(**found, **_times(when, found["location"], found["room_id"], situation))


def _takes(situation: Situation, *slots: str) -> bool:
    """Whether the job under way has declared any of them."""
    job = situation.intents.get(situation.job or "")
    return (
        job is not None and job.slots is not Details and any(each in job.slots.model_fields for each in slots)
    )


def _take_reference(message: Message, asking: str | None) -> str | None:
    find = take_one(message, "booking_id")
    if not find and asking in ("booking_id", "choice"):
        find = take_one(message, "booking_id_answer")
    return f"BK-{find.groups['code'].upper()}" if find else None


def _take_choice(message: Message, asking: str | None) -> int | None:
    find = take_one(message, "choice")
    # "The 14th" is a day.
    if not find and asking == "choice" and not SLOTS.finds("no_choice", message.rest):
        find = take_one(message, "choice_answer") or take_one(message, "number_answer")
    if not find:
        return None
    return SLOTS.meaning("place", find.groups.get("place")) or whole(find.groups["number"]) or None


def _sought(message: Message, situation: Situation) -> str | None:
    """A customer whom staff name. "Show Riverside" names none."""
    take_rooms(message, situation.business, take_location(message, situation.business, None))
    return take_named(message, "name_sought", sure=False)


def _remarks(message: Message, situation: Situation) -> dict[str, Any]:
    """What is meant but not named: a bigger room, both bookings, her account."""
    text = message.folded
    wishes = [SLOTS.meaning("wish", match["wish"]) for match in SLOTS.matches("wish", text)]
    if _takes(situation, "wishes"):
        wishes += [SLOTS.meaning("wish", match["wish"]) for match in SLOTS.matches("wish_answer", text)]
    return {
        "wishes": wishes[:1] or None,
        "several": SLOTS.finds("several", text) or None,
        "table": (SLOTS.finds("table", text) and not SLOTS.finds("any_room", text)) or None,
        "same_customer": (situation.role == "staff" and SLOTS.finds("same_customer", text)) or None,
    }


def _priority(message: Message) -> str | None:
    # "Not urgent" holds "urgent", so the low words go first.
    levels = ("low", "medium", "high")
    return next((level for level in levels if SLOTS.finds(f"{level}_priority", message.folded)), None)


def _times(
    when: When | None, location: str | None, room_id: str | None, situation: Situation
) -> dict[str, Any]:
    business = situation.business
    location = location or next((room.location for room in business.rooms if room.id == room_id), None)
    place = business.location(location) or business.locations[0]
    span = resolve(when, situation.now, place.hours, business.timezone)
    start, end = (moment and moment.strftime(TIME_FORMAT) for moment in (span.start, span.end))
    return {"when": when, "start_time": start, "end_time": end}
