"""Which request options a provider accepts. It is learnt from refusals, not from a list of providers."""

import re
from dataclasses import dataclass, replace
from typing import Any, Literal, Self, get_args

Schema = dict[str, Any]
Format = Literal["json_schema", "json_object", "prompt"]


@dataclass(frozen=True)
class Dialect:
    format: Format = "json_schema"
    temperature: bool = True
    stream_options: bool = True
    whole_forms: bool = True
    """Nobody reads a form as it is written, and each chunk costs time. Some models only stream."""
    max_tokens: bool = True
    """False for `max_completion_tokens`. The older name comes first: some servers ignore the newer."""

    def options(self, schema: Schema | None, tokens: int) -> dict[str, Any]:
        options: dict[str, Any] = {"max_tokens" if self.max_tokens else "max_completion_tokens": tokens}
        if self.temperature:
            options["temperature"] = 0
        options["stream"] = not (schema and self.whole_forms)
        if options["stream"] and self.stream_options:
            options["stream_options"] = {"include_usage": True}
        if schema and self.format == "json_schema":
            described = {"name": "answer", "strict": True, "schema": schema}
            options["response_format"] = {"type": "json_schema", "json_schema": described}
        elif schema and self.format == "json_object":
            options["response_format"] = {"type": "json_object"}
        return options

    def after(self, complaint: str, *, structured: bool, guess: bool) -> Self | None:
        """What to try after that refusal. With `guess`, one that names no option is put on the format."""
        complaint = complaint.lower()
        if self.max_tokens and "max_tokens" in complaint:
            return replace(self, max_tokens=False)
        if self.temperature and "temperature" in complaint:
            return replace(self, temperature=False)
        if self.stream_options and "stream_options" in complaint:
            return replace(self, stream_options=False)
        if structured and self.whole_forms and re.search(r"\bstream", complaint):
            return replace(self, whole_forms=False)
        named = any(word in complaint for word in ("response_format", "schema", "json_object", "grammar"))
        if structured and self.format != "prompt" and (named or guess):
            return replace(self, format="json_object" if self.format == "json_schema" else "prompt")
        return None

    def shared_with(self, other: Self) -> Self:
        """What both accept, so that calls which overlap do not undo each other's lessons."""
        return replace(
            self,
            format=max(self.format, other.format, key=get_args(Format).index),
            temperature=self.temperature and other.temperature,
            stream_options=self.stream_options and other.stream_options,
            whole_forms=self.whole_forms and other.whole_forms,
            max_tokens=self.max_tokens and other.max_tokens,
        )
