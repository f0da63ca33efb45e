"""The forms that a model fills in: a strict schema on the way out, a forgiving parser on the way back.

Strict mode makes every property required, so slots are a list of pairs: thirty nulls would cost more
than the rest of the answer.
"""

from collections.abc import Iterable, Sequence
from typing import Any, Self, get_args

from pydantic import BaseModel, Field, field_validator, model_validator

from frontdesk.domain.business import Business
from frontdesk.domain.slots import Sentiment
from frontdesk.understanding.chat.dialect import Schema
from frontdesk.understanding.reader import Answer, Intent

SLOTS = (
    "customer_name", "email", "phone", "rating", "sentiment", "topic",
    "day", "start", "end", "minutes", "part_of_day", "impossible", "people", "room_id", "location",
    "booking_id", "ticket_id", "customer_id", "choice", "first_day", "last_day", "subject",
    "new_name", "new_email", "new_phone", "new_account_status", "field",
    "account_status", "with_open_tickets", "max_results", "priority_level",
)  # fmt: skip
MOST_REQUESTS = 5
_MOST_SLOTS = 12
_LONGEST_VALUE = 320


def topics_of(business: Business) -> list[str]:
    return business.all_topics


def labels(intents: Iterable[Intent]) -> dict[str, str]:
    """Each `intent` and `intent.kind` with its meaning. As one label, the two cannot be mismatched."""
    found = {}
    for intent in intents:
        found[intent.name] = intent.description
        found |= {f"{intent.name}.{kind}": meaning for kind, meaning in intent.kinds.items()}
    return found


def reading_schema(intents: Sequence[Intent]) -> Schema:
    slot = _object(name=_one_of(SLOTS), value={"type": "string"})
    request = _object(
        intent=_one_of(labels(intents)),
        text={"type": "string"},
        continues={"type": "boolean"},
        slots=_list(slot, _MOST_SLOTS),
    )
    return _object(
        language={"type": "string"},
        requests=_list(request, MOST_REQUESTS),
        answer=_one_of(["none", *get_args(Answer)]),
        warmth={"type": "string"},
    )


def opinion_schema(business: Business) -> Schema:
    sentiment, topics = _one_of(get_args(Sentiment)), topics_of(business)
    views = _list(_object(topic=_one_of(topics), sentiment=sentiment), len(topics))
    return _object(sentiment=sentiment, topics=views)


class Form(BaseModel):
    @model_validator(mode="before")
    @classmethod
    def _null_is_absent(cls, given: Any) -> Any:
        return {k: v for k, v in given.items() if v is not None} if isinstance(given, dict) else given


class RequestForm(Form):
    intent: str
    kind: str = ""
    text: str = ""
    continues: bool = False
    slots: list[tuple[str, str]] = []

    @field_validator("slots", mode="before")
    @classmethod
    def _as_pairs(cls, given: Any) -> list[tuple[str, str]]:
        pairs = _pairs(given, "name", "value")
        return [(name, value) for name, value in pairs if name in SLOTS and len(value) <= _LONGEST_VALUE]

    @model_validator(mode="after")
    def _split_label(self) -> Self:
        self.intent, _, kind = self.intent.strip().lower().partition(".")
        self.kind = kind or self.kind
        return self


class ReadingForm(Form):
    language: str = ""
    requests: list[RequestForm] = Field(max_length=MOST_REQUESTS)
    answer: str | bool = "none"
    warmth: str = ""


class OpinionForm(Form):
    sentiment: Sentiment
    topics: list[tuple[str, str]] = []

    @field_validator("sentiment", mode="before")
    @classmethod
    def _as_word(cls, given: Any) -> str:
        return str(given).strip().lower()

    @field_validator("topics", mode="before")
    @classmethod
    def _as_pairs(cls, given: Any) -> list[tuple[str, str]]:
        return _pairs(given, "topic", "sentiment")


def _pairs(given: Any, key: str, value: str) -> list[tuple[str, str]]:
    """A model with no schema to hold it often writes a mapping, numbers, or a list for a value."""
    if isinstance(given, dict):
        pairs = list(given.items())
    elif isinstance(given, list):
        pairs = [(each.get(key), each.get(value)) for each in given if isinstance(each, dict)]
    else:
        raise ValueError(f"must be a list of objects with {key} and {value}")
    return [
        (str(name), str(each).strip())
        for name, values in pairs
        for each in (values if isinstance(values, list) else [values])
        if isinstance(each, str | int | float) and str(each).strip()
    ]


def _object(**properties: Schema) -> Schema:
    required = list(properties)
    return {"type": "object", "properties": properties, "required": required, "additionalProperties": False}


def _one_of(values: Iterable[str]) -> Schema:
    return {"type": "string", "enum": list(values)}


def _list(item: Schema, most: int) -> Schema:
    # Without a limit, a small model repeats itself until its tokens run out.
    return {"type": "array", "items": item, "maxItems": most}
