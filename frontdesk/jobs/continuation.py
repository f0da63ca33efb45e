"""Lays a later message over the job that it answers or corrects."""

from frontdesk.domain.slots import Slots
from frontdesk.jobs.job import Progress
from frontdesk.understanding.reader import Request
from frontdesk.understanding.times import day_in_week, merge

_MOST_ADDED = 5
_LONGEST_DETAIL = 60


def merged(earlier: Slots, later: Slots) -> Slots:
    given = {name: value for name, value in later if value is not None}
    # The times are worked out afresh from their parts.
    given |= {"when": merge(earlier.when, later.when), "start_time": None, "end_time": None}
    if later.room_id or later.location or later.booking_id or later.customer_id:
        given["choice"] = later.choice
    if earlier.updates and later.updates:
        given["updates"] = earlier.updates | later.updates
    if later.location and not later.room_id:
        given["room_id"] = None
    if later.room_id or later.choice:
        given["wishes"] = later.wishes
    elif earlier.wishes and later.wishes:
        given["wishes"] = [*earlier.wishes, *later.wishes]
    if later.room_id or later.choice:
        given["unwanted_rooms"] = later.unwanted_rooms
    elif earlier.unwanted_rooms and later.unwanted_rooms:
        given["unwanted_rooms"] = [*earlier.unwanted_rooms, *later.unwanted_rooms]
    if earlier.booked_for and not (later.booked_for and later.booked_for.day):
        given["booked_for"] = earlier.booked_for
    # What is said next of a table, "a room then", takes it back.
    given["table"] = later.table
    return earlier.model_copy(update=given)


def continued(progress: Progress, request: Request) -> Progress:
    update = {"slots": merged(progress.slots, _in_answer_to(progress, request))}
    if progress.asking == "text":
        return progress.model_copy(update={**update, "text": request.text, "kind": ""})
    added = progress.notes.get("added", [])
    if progress.asking == "approval" and _says_more(progress, request):
        added = [*added, request.text][-_MOST_ADDED:]
    return progress.model_copy(update=update).with_notes(said=request.text, added=added)


def _says_more(progress: Progress, request: Request) -> bool:
    """A mere priority, customer or address is already in its slot."""
    slots = request.slots
    reprioritises = slots.priority_level not in (None, progress.slots.priority_level)
    in_a_slot = slots.email or slots.phone or slots.customer_id or reprioritises
    return not in_a_slot or len(request.text) >= _LONGEST_DETAIL


def _in_answer_to(progress: Progress, request: Request) -> Slots:
    """What a bare detail means, given what the job waits for."""
    slots, had_day = request.slots, progress.slots.when and progress.slots.when.day
    if slots.when and slots.when.day and not had_day and progress.asking == "start":
        day = day_in_week(progress.notes.get("said") or progress.text, request.text, progress.now)
        return slots.model_copy(update={"when": slots.when.model_copy(update={"day": day or slots.when.day})})
    if (progress.kind, progress.asking) == ("move", "choice") and slots.booked_for in (None, slots.when):
        return slots.model_copy(update={"booked_for": slots.when, "when": None})
    if progress.asking == "approval" and progress.slots.updates and not slots.updates:
        values = {"email": slots.email, "phone": slots.phone}
        again = {field: value for field, value in values.items() if value and field in progress.slots.updates}
        return slots.model_copy(update={"updates": again or None})
    return slots
