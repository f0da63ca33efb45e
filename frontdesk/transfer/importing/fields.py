"""What a column can be taken for, named as the tools' arguments are."""

from dataclasses import dataclass
from typing import Literal

from frontdesk.domain.interfaces.transfers import ImportKind

Shape = Literal[
    "words", "name", "label", "id", "rating", "moment", "clock", "location", "choice",
    "email", "phone", "topics", "names", "comments", "seats", "price",
]  # fmt: skip


@dataclass(frozen=True)
class Field:
    name: str
    shape: Shape
    called: str = ""
    """Its key under `headers` in the vocabulary, if that is not its name."""
    choices: str = ""
    """The vocabulary's table of the values that it can have."""
    required: bool = False
    telling: bool = False
    """A file with this column is probably of this kind."""
    exported: bool = True

    @property
    def words(self) -> str:
        return self.called or self.name


_WHEN = (Field("created_at", "moment"), Field("time_of_day", "clock", exported=False))

FIELDS: dict[ImportKind, tuple[Field, ...]] = {
    "feedback": (
        Field("feedback_id", "id", telling=True),
        Field("customer_name", "name", "name"),
        Field("feedback", "words", required=True, telling=True),
        Field("rating", "rating", telling=True),
        Field("sentiment", "choice", choices="sentiment", telling=True),
        Field("topics", "topics"),
        Field("location", "location"),
        Field("status", "choice", choices="feedback_status"),
        Field("contact", "label"),
        Field("reply", "words"),
        Field("customer_id", "id"),
        Field("account_name", "label"),
        *_WHEN,
    ),
    "customers": (
        Field("customer_id", "id", "own_customer_id"),
        Field("name", "name", required=True),
        Field("email", "email", telling=True),
        Field("phone", "phone", telling=True),
        Field("account_status", "choice", choices="account_status", telling=True),
        Field("external_id", "id", telling=True),
        *_WHEN,
    ),
    "tickets": (
        Field("ticket_id", "id", telling=True),
        Field("customer_id", "id"),
        Field("customer_name", "name", "name"),
        Field("issue_description", "words", required=True, telling=True),
        Field("priority_level", "choice", choices="priority_level", telling=True),
        Field("status", "choice", choices="ticket_status", telling=True),
        Field("assignee", "label", telling=True),
        Field("location", "location"),
        Field("email", "email", exported=False),
        Field("contact", "label"),
        Field("comments", "comments"),
        *_WHEN,
    ),
    "rooms": (
        Field("room_id", "id", telling=True),
        Field("name", "label", "room_name", required=True),
        Field("names", "names"),
        Field("location", "location"),
        Field("seats", "seats", required=True, telling=True),
        Field("price_per_hour", "price", telling=True),
    ),
}


def exported(kind: ImportKind) -> list[str]:
    return [field.name for field in FIELDS[kind] if field.exported]
