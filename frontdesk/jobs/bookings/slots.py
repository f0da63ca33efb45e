"""What people say of the room that they want."""

from typing import Literal

from pydantic import BaseModel, Field

from frontdesk.domain.slots import Day, When, Wish
from frontdesk.jobs.job import Progress
from frontdesk.jobs.slots import Contact, ForStaff, LocationId, RoomId, Slots, Unlisted, amended
from frontdesk.understanding.times import day_in_week


class Repeat(BaseModel, frozen=True):
    """How a series goes on, and for how long."""

    every: Literal["day", "week", "fortnight", "month"] | None = None
    weekdays: list[int] | None = Field(None, description="If several; Monday is 0")
    times: int | None = Field(None, ge=1)
    until: Day | None = None
    weeks: Unlisted[int] = None
    nth: Unlisted[int] = None
    """Of that weekday in the month; -1 is the last."""

    def over(self, earlier: "Repeat | None") -> "Repeat":
        """A new end takes the place of the old one, however each was put."""
        said = self.model_dump(exclude_none=True)
        ends = {"times", "until", "weeks"}
        gone = (ends if said.keys() & ends else set()) | ({"weekdays", "nth"} if self.every else set())
        return Repeat(**(earlier.model_dump(exclude=gone) if earlier else {}) | said)


class RoomWanted(Slots, frozen=True):
    when: When | None = None
    people: int | None = Field(None, ge=0)
    room_id: RoomId | None = None
    location: LocationId | None = None
    features: list[str] | None = Field(None, max_length=20, description="Equipment")
    repeat: Unlisted[Repeat] = None
    choice: Unlisted[int] = None
    """A pick from a list that the desk just gave: 1 is the first, -1 the last."""
    wishes: Unlisted[list[Wish]] = None
    """For a room that is not named, in the order made. Each counts from the room proposed before it."""
    unwanted_rooms: Unlisted[list[str]] = None
    table: Unlisted[bool] = None
    """They want a table, not a room."""


class BookingWanted(RoomWanted, Contact, frozen=True):
    repeat: Repeat | None = None
    note: str | None = Field(None, max_length=1000)
    booking_id: str | None = Field(None, description="To move or copy")
    customer_id: ForStaff[int] = None
    for_whom: Unlisted[str] = None
    """Words that may name a customer. They count if they have capitals, or an account has that name."""
    booked_for: Unlisted[When] = None
    """Says which booking is to move, where `when` says to what time."""
    several: Unlisted[bool] = None
    the_others: Unlisted[bool] = None
    """They ask for the rest of a series, which may be booked already."""


def amend_room(earlier: Progress, later: Progress) -> Progress:
    before, said = RoomWanted.of(earlier), RoomWanted.of(later)
    if said.when and said.when.day and not (before.when and before.when.day) and not later.by_model:
        # After "next week", "Tuesday" is that week's.
        day = day_in_week(earlier.notes.get("said") or earlier.text, later.text, earlier.now)
        later = later.with_slots(when=said.when.model_copy(update={"day": day or said.when.day}))
    # What is said next of a table, "a room then", takes it back.
    job = amended(earlier, later).with_slots(table=said.table)
    if said.repeat:
        job = job.with_slots(repeat=said.repeat.over(before.repeat))
    elif before.repeat and said.when and said.when.day:
        job = job.with_slots(repeat=before.repeat.model_copy(update={"weekdays": None, "nth": None}))
    if said.features and not later.by_model:
        job = job.with_slots(features=list(dict.fromkeys([*(before.features or ()), *said.features])))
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
