"""What the grammar finds in a message. A job takes those that it has a slot for, by name."""

from pydantic import BaseModel, Field

from frontdesk.domain.slots import AccountStatus, Period, Priority, Sentiment, When, Wish

WORKING_NOTES = {"booked_for", "wishes", "unwanted_rooms", "several", "table", "same_customer"}
"""Those that only steer a job, and are neither reported nor scored."""

OPINION = {"sentiment", "topics", "topic_sentiments"}


class Details(BaseModel, frozen=True):
    """Each is None where the text does not give it."""

    customer_name: str | None = None
    email: str | None = None
    phone: str | None = None
    location: str | None = None

    rating: int | None = Field(None, ge=1, le=5)
    sentiment: Sentiment | None = None
    topics: list[str] | None = None
    topic_sentiments: dict[str, Sentiment] | None = None
    period: Period | None = None

    customer_id: int | None = None
    updates: dict[str, str] | None = None
    """New values for `name`, `email`, `phone` or `account_status`."""
    field: str | None = None
    """The detail that someone wants to change, when they give no new value for it; `other` for a password."""
    same_customer: bool | None = None
    """They say "her" or "this customer"."""
    account_status: AccountStatus | None = None
    with_open_tickets: bool | None = None
    max_results: int | None = None
    ticket_id: int | None = None
    priority_level: Priority | None = None

    when: When | None = None
    start_time: str | None = None
    end_time: str | None = None
    room_id: str | None = None
    people: int | None = None
    booking_id: str | None = None
    choice: int | None = None
    """A pick from a list that the desk just gave: 1 is the first, -1 the last."""
    wishes: list[Wish] | None = None
    """For a room that is not named, in the order made. Each counts from the room proposed before it."""
    unwanted_rooms: list[str] | None = None
    """As in "any room but Room 1"."""
    booked_for: When | None = None
    """Says which booking is to move, where `when` says to what time."""
    several: bool | None = None
    """They speak of more than one booking: "cancel both", "every Monday"."""
    table: bool | None = None
    """They want a table, not a room."""

    @property
    def has_verdict(self) -> bool:
        """Whether it praises or blames something in particular."""
        return self.sentiment != "neutral" and self.sentiment in (self.topic_sentiments or {}).values()

    @property
    def has_facts(self) -> bool:
        """An opinion does not count, since most words have one."""
        return bool(self.model_dump(exclude_none=True).keys() - OPINION)
