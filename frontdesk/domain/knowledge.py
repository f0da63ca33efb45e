"""What the desk knows and lacks, as the API asks for it: documents, unanswered messages and lessons."""

from datetime import datetime
from pathlib import Path
from typing import Literal, Protocol, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

from frontdesk.domain.caller import Caller


class StoredDocument(BaseModel):
    file: str = Field(description="Its path inside `docs/`.")
    staff_only: bool
    size: int = Field(description="Bytes.")
    modified_at: datetime | None
    status: Literal["ready", "reading", "skipped"]
    passages: int = 0
    problem: str | None = Field(None, description="Why it was skipped.")
    code: str | None = Field(None, description="The kind of `problem`, as an upload's refusal names it.")
    unread_pages: list[int] = Field([], description="A PDF's scanned pages, which are not searched.")


class Unanswered(BaseModel):
    id: str = Field(description="The same for messages that differ only in case, spaces and punctuation.")
    text: str
    kind: Literal["question", "unclear", "off_topic"] = Field(
        description="The documents did not answer it, it had no intent, or it seemed off-topic."
    )
    count: int
    last_at: datetime
    thread_id: str | None = Field(
        None, description="The latest thread in which it was said, if that is known."
    )


class NewLesson(BaseModel):
    model_config = ConfigDict(extra="forbid", str_strip_whitespace=True)

    phrase: str = Field(min_length=1, max_length=300, examples=["Do you sell gift cards?"])
    answer: str | None = Field(None, min_length=1, max_length=4000, examples=["Yes, at the counter."])
    intent: str | None = Field(None, max_length=100, description="From `GET /intents`.", examples=[None])
    settles: str | None = Field(
        None, max_length=64, description="The unanswered message that `phrase` rewords.", examples=[None]
    )

    @model_validator(mode="after")
    def _one_or_the_other(self) -> Self:
        if (self.answer is None) == (self.intent is None):
            raise ValueError("give either an answer or an intent")
        return self


class Lesson(BaseModel, frozen=True):
    id: str
    phrase: str
    intent: str
    file: str | None = Field(None, description="The document that holds its answer.")
    answer: str | None = None
    taught_by: str
    taught_at: datetime


class Documents(Protocol):
    async def listed(self) -> list[StoredDocument]: ...

    async def store(self, file: str, content: bytes, *, replace: bool) -> StoredDocument: ...

    async def path_of(self, file: str) -> Path: ...

    async def remove(self, file: str) -> None: ...


class Teaching(Protocol):
    async def unanswered(self) -> list[Unanswered]:
        """The most asked first, and what is off-topic last."""
        ...

    async def dismiss(self, unanswered_id: str) -> None: ...

    async def lessons(self) -> list[Lesson]: ...

    async def teach(self, new: NewLesson, staff: Caller, *, replace: bool) -> Lesson: ...

    async def forget(self, lesson_id: str) -> None: ...
