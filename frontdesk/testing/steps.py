"""What a scripted model is asked, and what it answers."""

import json
from dataclasses import dataclass, field
from typing import Any, Literal


@dataclass(frozen=True)
class Call:
    """A request that the server received."""

    body: dict[str, Any]
    headers: dict[str, str]
    target: str = ""
    """The path and the query."""

    @property
    def prompt(self) -> str:
        return "\n".join(message.get("content") or "" for message in self.body["messages"])

    @property
    def message(self) -> str:
        """What the person wrote."""
        asked: str = next(each["content"] for each in self.body["messages"] if each["role"] == "user")
        return asked.rpartition("\nThe message:\n")[2]

    @property
    def tools(self) -> list[str]:
        """The names of those that are offered."""
        return [tool["function"]["name"] for tool in self.body.get("tools", ())]

    @property
    def results(self) -> list[str]:
        """What the model is told of the calls that it has made."""
        return [each["content"] for each in self.body["messages"] if each["role"] == "tool"]


@dataclass(frozen=True)
class Request:
    """A tool call that the model makes."""

    name: str
    arguments: str
    id: str | None = None
    """None for a new one."""
    signature: str = ""
    """A thought signature, which the server then wants back, as Gemini does."""


@dataclass(frozen=True)
class Step:
    text: str = ""
    status: int = 200
    headers: dict[str, str] = field(default_factory=dict)
    ending: Literal["stop", "length", "content_filter", "stall", "cut", "silent"] = "stop"
    """`cut` drops the connection; `silent` ends the response properly, but with no finish reason."""
    reasoning: str = ""
    calls: tuple[Request, ...] = ()
    odd_chunks: bool = False
    usage: tuple[int, int] | None = (100, 20)
    body: object = None
    """JSON or bytes to send as they are, in place of all that the step says."""


def says(text: str) -> Step:
    """Prose, as for an answer from the documents."""
    return Step(text)


def request(job: str, /, **slots: object) -> Request:
    """A call of the tool named `job`. `name.kind` calls `name`, with `kind` among its arguments."""
    name, _, kind = job.partition(".")
    return Request(
        name, json.dumps(({"kind": kind} if kind else {}) | slots, ensure_ascii=False, default=str)
    )


def reading(*requests: Request, text: str = "") -> Step:
    """Makes these calls, with any prose beside them."""
    return Step(text, calls=requests)


def refuses(status: int, message: str) -> Step:
    """`{key}` in the message is replaced by the caller's key, which providers like to echo."""
    return Step(message, status)
