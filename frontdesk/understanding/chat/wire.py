"""Messages as the Chat Completions API writes them, with the ways in which providers differ from OpenAI."""

import json
import re
import secrets
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from frontdesk.domain.text import storable
from frontdesk.domain.usage import Usage
from frontdesk.understanding.messages import Message, ToolCall

_THOUGHT = re.compile(r"<think(?:ing)?>.*?(?:</think(?:ing)?>|\Z)", re.DOTALL | re.IGNORECASE)
_THOUGHT_END = re.compile(r"</think(?:ing)?>", re.IGNORECASE)
_ECHOED = ("reasoning_content", "reasoning", "reasoning_details", "extra_content")
_DEEPEST = 32


def as_sent(message: Message, *, with_reasoning: bool) -> dict[str, Any]:
    sent: dict[str, Any] = {"role": message.role, "content": storable(message.content)}
    if message.role == "tool":
        sent["tool_call_id"] = message.tool_call_id
    if message.role == "assistant" and with_reasoning:
        sent["reasoning_content"] = " "  # It is asked even of a reply that the desk wrote itself.
    if message.tool_calls:
        sent["content"] = sent["content"] or None
        sent["tool_calls"] = [_call_as_sent(call) for call in message.tool_calls]
    return sent | message.echo


def _call_as_sent(call: ToolCall) -> dict[str, Any]:
    # Providers refuse a name or arguments that are malformed, even if their own model wrote them.
    name = re.sub(r"[^\w-]", "_", call.name, flags=re.ASCII)[:64] or "_"
    function = {"name": name, "arguments": json.dumps(storable(call.args or {}), ensure_ascii=False)}
    return {"id": call.id, "type": "function", "function": function, **call.echo}


@dataclass
class _Call:
    index: object
    id: str
    name: str = ""
    arguments: str = ""
    echo: dict[str, Any] = field(default_factory=dict)


@dataclass
class Answer:
    """A model's answer, as far as it has come."""

    content: str = ""
    calls: list[_Call] = field(default_factory=list)
    echo: dict[str, Any] = field(default_factory=dict)
    finish: str | None = None
    usage: Usage | None = None

    def add(self, sent: dict[str, Any], *, whole: bool) -> None:
        """Takes in a whole response, or one chunk of a stream."""
        choice = next(iter((sent["choices"] if whole else sent.get("choices")) or ()), None) or {}
        said = choice.get("message" if whole else "delta") or {}
        self.content += _text(said.get("content"))
        for key in _ECHOED:
            if more := said.get(key):
                self.echo[key] = self.echo[key] + more if isinstance(self.echo.get(key), str | list) else more
        for piece in said.get("tool_calls") or ():
            self._add_call(piece, whole)
        if said.get("refusal"):
            self.finish = "content_filter"
        self.finish = self.finish or _text(choice.get("finish_reason")) or ("stop" if whole else None)
        used = sent.get("usage") or {}
        if (read := used.get("prompt_tokens") or 0) > 0:
            # Gemini counts thoughts in the total alone.
            written = max(used.get("completion_tokens") or 0, (used.get("total_tokens") or 0) - read, 0)
            self.usage = Usage(input_tokens=read, output_tokens=written)

    def _add_call(self, piece: dict[str, Any], whole: bool) -> None:
        function, index, given_id = piece.get("function") or {}, piece.get("index"), _text(piece.get("id"))
        name, arguments = _text(function.get("name")), function.get("arguments") or ""
        at_index = [each for each in self.calls if index is None or each.index == index]
        call = next((each for each in reversed(at_index) if each.id == given_id), None)
        call = call or (at_index[-1] if at_index else None)
        # Indexes may be null or all 0, and ids missing or alike, so it is a name that begins a call.
        # Some servers repeat the name in each piece, though, until the arguments are whole.
        if whole or not call or (name and call.name and not _continues(call, given_id, name, arguments)):
            self.calls.append(call := _Call(index, given_id))
        call.id, call.name = call.id or given_id, call.name or name
        call.arguments += arguments if isinstance(arguments, str) else json.dumps(arguments)
        if signature := piece.get("extra_content"):
            call.echo["extra_content"] = signature

    @property
    def text(self) -> str:
        """Without thoughts. Some chat templates put `<think>` in the prompt, so only its end arrives."""
        return _THOUGHT_END.split(_THOUGHT.sub("", self.content))[-1].strip()

    @property
    def written(self) -> str:
        thoughts = _text(self.echo.get("reasoning_content") or self.echo.get("reasoning"))
        return thoughts + self.content + "".join(call.name + call.arguments for call in self.calls)

    def as_message(self, earlier: Sequence[Message]) -> Message:
        taken = {"", *(call.id for message in earlier for call in message.tool_calls)}
        calls = []
        for call in self.calls:
            given_id = storable(call.id)
            # Nine letters and digits are all that Mistral's models accept.
            taken.add(own_id := secrets.token_hex(5)[:9] if given_id in taken else given_id)
            args, echo = _arguments(call.arguments), storable(call.echo)
            calls.append(ToolCall(id=own_id, name=storable(call.name), args=args, echo=echo))
        return Message(
            role="assistant", content=storable(self.text), tool_calls=tuple(calls), echo=storable(self.echo)
        )


def _continues(call: _Call, given_id: str, name: str, arguments: object) -> bool:
    is_whole = bool(call.arguments.strip()) and _arguments(call.arguments) is not None
    is_closing = not arguments and call.index is not None
    return name == call.name and given_id in ("", call.id) and (is_closing or not is_whole)


def _arguments(written: str) -> dict[str, Any] | None:
    try:
        args = json.loads(written.strip() or "{}", strict=False)
    except (ValueError, RecursionError):
        return None
    return storable(args) if isinstance(args, dict) and _is_finite(args, _DEEPEST) else None


def _is_finite(value: object, depth: int) -> bool:
    """No NaN or infinity, and neither a number nor a nesting that a checkpoint cannot hold."""
    if isinstance(value, dict | list):
        inside = value.values() if isinstance(value, dict) else value
        return depth > 0 and all(_is_finite(each, depth - 1) for each in inside)
    limit = 2**63 if isinstance(value, int) else float("inf")
    return not isinstance(value, int | float) or abs(value) < limit


def _text(sent: object) -> str:
    """Some providers send a list of typed parts in place of a string."""
    if isinstance(sent, list):
        return "".join(_text(part.get("text") if isinstance(part, dict) else part) for part in sent)
    return sent if isinstance(sent, str) else ""
