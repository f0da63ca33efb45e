"""What a scripted model is asked, and what it answers."""

import json
from dataclasses import dataclass, field
from typing import Any, Literal


@dataclass(frozen=True)
class Call:
    """A request that the server received."""

    body: dict[str, Any]
    headers: dict[str, str]

    @property
    def prompt(self) -> str:
        return "\n".join(message["content"] for message in self.body["messages"])

    @property
    def message(self) -> str:
        """The text to read or judge, or the task and facts to write from."""
        asked: str = next(each["content"] for each in self.body["messages"] if each["role"] == "user")
        return asked.split("\nThe message:\n", 1)[-1]

    @property
    def format(self) -> str | None:
        return self.body["response_format"]["type"] if "response_format" in self.body else None


@dataclass(frozen=True)
class Step:
    text: str = ""
    status: int = 200
    headers: dict[str, str] = field(default_factory=dict)
    ending: Literal["stop", "length", "stall", "cut", "silent"] = "stop"
    """`cut` drops the connection; `silent` ends the response properly, but with no finish reason."""
    reasoning: str = ""
    tool_call: bool = False
    odd_chunks: bool = False
    usage: tuple[int, int] | None = (100, 20)


def says(text: str) -> Step:
    """Prose, as for an answer from the documents."""
    return Step(text)


def request(
    intent: str,
    text: str = "",
    *,
    continues: bool = False,
    topics: dict[str, str] | None = None,
    **slots: object,
) -> dict[str, Any]:
    """`intent` is `name` or `name.kind`. The slots are those in `language/chat/prompts/read.md`."""
    pairs = [*slots.items(), *(("topic", f"{topic}: {view}") for topic, view in (topics or {}).items())]
    listed = [{"name": name, "value": str(value)} for name, value in pairs]
    return {"intent": intent, "text": text, "continues": continues, "slots": listed}


def reading(*requests: dict[str, Any], language: str = "en", answer: str = "none", warmth: str = "") -> Step:
    """What a message is understood to ask for."""
    form = {"language": language, "requests": requests, "answer": answer, "warmth": warmth}
    return Step(json.dumps(form, ensure_ascii=False))


def refuses(status: int, message: str) -> Step:
    """`{key}` in the message is replaced by the caller's key, which providers like to echo."""
    return Step(message, status)
