"""What the feedback server is handed, to tell what entries are about."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol

from frontdesk.domain.slots import Sentiment


@dataclass(frozen=True)
class Entry:
    id: int
    words: str
    sentiment: Sentiment
    person: str


@dataclass(frozen=True)
class Group:
    labels: Mapping[str, str]
    """By language, the commonest first."""
    remarks: Mapping[int, str]
    """The clause that put each entry in the group, the most typical first."""


@dataclass(frozen=True)
class Groups:
    found: Sequence[Group] = ()
    partly_read: bool = False


@dataclass(frozen=True)
class Mentions:
    feelings: Mapping[int, Sentiment]
    """The entries that speak of a subject, and what each thinks of it."""
    partly_read: bool = False


class Subjects(Protocol):
    """`recurring` and `mentions` run the encoder: call them on a thread, outside any transaction."""

    @property
    def topics(self) -> Sequence[str]: ...

    def recurring(self, entries: Sequence[Entry]) -> Groups: ...

    def mentions(self, subject: str, entries: Sequence[Entry]) -> Mentions: ...

    def pattern(self, subject: str) -> str:
        """Finds the subject's own words, as a regular expression that Python and PostgreSQL read alike."""
        ...

    def passage(self, words: str, focus: str | None, feeling: Sentiment) -> tuple[int, int]:
        """The part of a long text that is worth quoting on a topic, a subject or a clause."""
        ...
