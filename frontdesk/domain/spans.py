"""What ran in a turn and for how long: each node, and each call to a model or a tool within it."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from time import perf_counter
from typing import Any, Literal

Kind = Literal["node", "model", "tool"]


@dataclass
class Span:
    kind: Kind
    name: str
    start: float
    """Seconds since the recording began."""
    seconds: float = 0
    facts: dict[str, Any] = field(default_factory=dict)
    """Stored with the turn, so they are few and small. `error` names what went wrong."""
    texts: dict[str, Any] = field(default_factory=dict)
    """What was sent and answered. Never stored, and exported only if the owner asks."""


@dataclass
class Recording:
    """Nodes run one after another, so a call belongs to the node before it in `spans`."""

    thread_id: str
    turn_id: str
    spans: list[Span] = field(default_factory=list)
    _began: float = field(default_factory=perf_counter)

    @property
    def seconds(self) -> float:
        return perf_counter() - self._began


_current: ContextVar[Recording | None] = ContextVar("recording", default=None)


def current_recording() -> Recording | None:
    return _current.get()


@contextmanager
def recording(thread_id: str, turn_id: str) -> Iterator[Recording]:
    token = _current.set(record := Recording(thread_id, turn_id))
    try:
        yield record
    finally:
        _current.reset(token)


@contextmanager
def timed(kind: Kind, name: str, **facts: Any) -> Iterator[Span]:
    """Outside a turn, the span is thrown away."""
    record = _current.get() or Recording("", "")
    record.spans.append(span := Span(kind, name, record.seconds, facts=facts))
    try:
        yield span
    except Exception as error:
        if not span.facts.get("paused"):
            span.facts.setdefault("error", type(error).__name__)
        raise
    finally:
        span.seconds = record.seconds - span.start
