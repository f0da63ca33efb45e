"""What goes to a chat model, what comes back, and what the two may cost."""

from dataclasses import dataclass, field
from typing import Any, Literal

from pydantic import BaseModel

from frontdesk.domain.usage import Usage


class ToolSpec(BaseModel, frozen=True):
    name: str
    """At most 64 letters, digits, `_` and `-`."""
    description: str
    parameters: dict[str, Any]
    """Any JSON schema. It is simplified on its way to the provider."""

    def __hash__(self) -> int:
        return hash(self.name)


class ToolCall(BaseModel, frozen=True):
    id: str
    """Never empty, and that of no other call in the answer or in the messages that it answers."""
    name: str
    args: dict[str, Any] | None
    """None if the model wrote anything but a JSON object that can be stored."""
    echo: dict[str, Any] = {}
    """What the provider wants back with this call: Gemini's thought signature."""


class Message(BaseModel, frozen=True):
    role: Literal["system", "user", "assistant", "tool"]
    content: str = ""
    tool_calls: tuple[ToolCall, ...] = ()
    tool_call_id: str = ""
    echo: dict[str, Any] = {}
    """The model's thoughts, by the provider's name for them. Some refuse their message back without."""


@dataclass
class Budget:
    """The tokens that several calls share."""

    tokens: int
    usage: Usage = field(default_factory=Usage)

    @property
    def left(self) -> int:
        return self.tokens - self.usage.total

    def spend(self, usage: Usage) -> None:
        self.usage += usage


def estimate_tokens(text: str) -> int:
    """About right for Chinese and high for English. A real tokenizer would need a download."""
    return -(-len(text.encode(errors="replace")) // 3)
