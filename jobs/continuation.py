"""Lays a later message over the job that it answers or corrects."""

from domain.slots import Slots
from jobs.job import Progress
from language.times import merge
from language.understanding import Request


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
    return earlier.model_copy(update=given)


def continued(progress: Progress, request: Request) -> Progress:
    update = {"slots": merged(progress.slots, request.slots)}
    if progress.asking == "text":
        return progress.model_copy(update={**update, "text": request.text, "kind": ""})
    return progress.model_copy(update=update).with_notes(said=request.text)
