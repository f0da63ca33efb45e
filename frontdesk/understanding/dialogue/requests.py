"""A message as the embedded reader hears it, before that is put as commands."""

from pydantic import BaseModel

from frontdesk.understanding.details import Details
from frontdesk.understanding.reader import Answer


class Request(BaseModel, frozen=True):
    """One thing that a message asks for."""

    intent: str
    kind: str = ""
    text: str
    slots: Details = Details()
    continues: bool = False

    @property
    def has_details(self) -> bool:
        """An opinion does not count, since most words have one."""
        opinion = {"sentiment", "topics", "topic_sentiments"}
        return bool(self.slots.model_dump(exclude_none=True, exclude=opinion))


class Heard(BaseModel, frozen=True):
    language: str
    requests: list[Request] = []
    slots: Details = Details()
    answer: Answer | None = None
    guesses: list[Request] = []
    unheard: list[str] = []
