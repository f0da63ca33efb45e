"""What goes to a model, what comes back, and what the two may cost."""

import json
import re
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, Literal

from frontdesk.domain.usage import Usage

_THOUGHT = re.compile(r"<think(?:ing)?>.*?(?:</think(?:ing)?>|\Z)", re.DOTALL | re.IGNORECASE)
_THOUGHT_END = re.compile(r"</think(?:ing)?>", re.IGNORECASE)


def estimate_tokens(text: str) -> int:
    """About right for Chinese and high for English. A real tokenizer would need a download."""
    return -(-len(text.encode(errors="replace")) // 3)


@dataclass(frozen=True)
class Message:
    role: Literal["system", "user", "assistant"]
    content: str
    reasoning: str = ""
    """Some providers refuse their own message back unless its `reasoning_content` comes too."""


@dataclass
class Budget:
    """The tokens and the time that several calls share."""

    tokens: int
    usage: Usage = field(default_factory=Usage)
    deadline: float | None = None
    """On the event loop's clock. The first call sets it."""

    @property
    def left(self) -> int:
        return self.tokens - self.usage.total

    def spend(self, usage: Usage) -> None:
        self.usage += usage


@dataclass
class Completion:
    """A model's answer, as far as it has come."""

    content: str = ""
    reasoning: str = ""
    arguments: str = ""
    """Of its tool calls, joined in order of arrival: their indexes cannot be trusted."""
    finish: str | None = None
    usage: Usage | None = None
    may_be_thinking: bool = False
    """Set while a model that is known to think with no opening tag has not finished."""

    @property
    def thought_untagged(self) -> bool:
        """Some chat templates put `<think>` in the prompt, so only the closing tag arrives."""
        return bool(_THOUGHT_END.search(_THOUGHT.sub("", self.content)))

    @property
    def text(self) -> str:
        """The content without the model's thoughts."""
        *thoughts, text = _THOUGHT_END.split(_THOUGHT.sub("", self.content))
        return "" if self.may_be_thinking and not thoughts else text.lstrip()

    @property
    def written(self) -> str:
        return self.reasoning + self.content + self.arguments

    def json(self) -> dict[str, Any] | None:
        """Its JSON object, whether bare, in a code fence, after a remark or in a tool call."""
        for source in (self.arguments, self.text.partition("```")[2], self.text):
            if (start := source.find("{")) >= 0:
                with suppress(ValueError, RecursionError):
                    found: dict[str, Any] = json.JSONDecoder(strict=False).raw_decode(source, start)[0]
                    return found
        return None

    def as_message(self) -> Message:
        return Message("assistant", self.arguments or self.text or "{}", self.reasoning)
