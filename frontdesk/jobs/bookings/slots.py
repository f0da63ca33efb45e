"""What people say of the room that they want."""

from pydantic import Field

from frontdesk.domain.slots import When, Wish
from frontdesk.jobs.job import Progress
from frontdesk.jobs.slots import LocationId, RoomId, Slots, Unlisted, amended
from frontdesk.understanding.times import day_in_week


class RoomWanted(Slots, frozen=True):
    when: When | None = None
    people: int | None = Field(None, ge=0)
    room_id: RoomId | None = None
    location: LocationId | None = None
    choice: Unlisted[int] = None
    """A pick from a list that the desk just gave: 1 is the first, -1 the last."""
    wishes: Unlisted[list[Wish]] = None
    """For a room that is not named, in the order made. Each counts from the room proposed before it."""
    unwanted_rooms: Unlisted[list[str]] = None
    table: Unlisted[bool] = None
    """They want a table, not a room."""


def amend_room(earlier: Progress, later: Progress) -> Progress:
    before, said = RoomWanted.of(earlier), RoomWanted.of(later)
    if said.when and said.when.day and not (before.when and before.when.day) and not later.by_model:
        # After "next week", "Tuesday" is that week's.
        day = day_in_week(earlier.notes.get("said") or earlier.text, later.text, earlier.now)
        later = later.with_slots(when=said.when.model_copy(update={"day": day or said.when.day}))
    # What is said next of a table, "a room then", takes it back.
    job = amended(earlier, later).with_slots(table=said.table)
    if said.room_id or said.choice:
        return job.with_slots(
            wishes=said.wishes,
            unwanted_rooms=said.unwanted_rooms,
            location=said.location or (None if said.room_id and later.by_model else before.location),
        )
    return job.with_slots(
        room_id=None if said.location else before.room_id,
        wishes=[*(before.wishes or ()), *(said.wishes or ())] or None,
        unwanted_rooms=[*(before.unwanted_rooms or ()), *(said.unwanted_rooms or ())] or None,
    )
