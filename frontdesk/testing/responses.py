"""A scripted step as the bytes that a provider would send."""

import json
from collections.abc import Iterator
from typing import Any

from frontdesk.testing.steps import Call, Request, Step


def response(step: Step, call: Call) -> Iterator[bytes]:
    if step.ending == "stall" and not (step.text or step.calls):
        return
    streams = step.status == 200 and step.body is None and call.body.get("stream")
    headers = {
        "Content-Type": "text/event-stream" if streams else "application/json",
        "Transfer-Encoding": "chunked",
        "Connection": "close",
        **step.headers,
    }
    lines = [f"HTTP/1.1 {step.status} Scripted", *(f"{name}: {value}" for name, value in headers.items())]
    yield "\r\n".join([*lines, "", ""]).encode()
    if streams:
        parts = [
            f"data: {json.dumps({'object': 'chat.completion.chunk'} | each)}\n\n" for each in _chunks(step)
        ]
        parts += ["data: [DONE]\n\n"] if _finish(step) else []
    elif step.body is not None:
        parts = [step.body.decode() if isinstance(step.body, bytes) else json.dumps(step.body)]
    elif step.status == 200:
        whole = json.dumps(_whole(step))
        parts = [whole[: len(whole) // 2] if step.ending in ("stall", "cut") else whole]
    else:
        key = call.headers.get("authorization", "")
        parts = [json.dumps({"error": {"message": step.text.replace("{key}", key)}})]
    for part in parts if step.ending in ("stall", "cut") else [*parts, ""]:
        yield f"{len(part.encode()):x}\r\n{part}\r\n".encode()


def _whole(step: Step) -> dict[str, Any]:
    message: dict[str, Any] = {"role": "assistant", "content": step.text or None}
    if step.reasoning:
        message["reasoning_content"] = step.reasoning
    if step.calls:
        message["tool_calls"] = [_tool_call(each, each.arguments) for each in step.calls]
    choice = {"index": 0, "message": message, "finish_reason": _finish(step)}
    return {"object": "chat.completion", "choices": [choice], "usage": _usage(step)}


def _tool_call(made: Request, arguments: str) -> dict[str, Any]:
    signed = {"extra_content": {"google": {"thought_signature": made.signature}}} if made.signature else {}
    return {
        "id": made.id,
        "type": "function",
        "function": {"name": made.name, "arguments": arguments},
    } | signed


def _finish(step: Step) -> str | None:
    if step.ending in ("stall", "cut", "silent"):
        return None
    return "tool_calls" if step.calls and step.ending == "stop" else step.ending


def _usage(step: Step) -> dict[str, int] | None:
    return step.usage and {"prompt_tokens": step.usage[0], "completion_tokens": step.usage[1]}


def _chunks(step: Step) -> Iterator[dict[str, Any]]:
    deltas: list[dict[str, Any]] = [{"role": "assistant"}]
    deltas += [{"content": None, "reasoning_content": piece} for piece in _pieces(step.reasoning)]
    deltas += [{"content": piece} for piece in _pieces(step.text)]
    for number, made in enumerate(step.calls):
        parts = [_tool_call(made, ""), *({"function": {"arguments": p}} for p in _pieces(made.arguments))]
        deltas += [{"tool_calls": [part | {"index": None if step.odd_chunks else number}]} for part in parts]
    for delta in deltas:
        if step.odd_chunks:
            yield from ({"choices": odd} for odd in (None, [], [{"index": 0, "delta": None}], [{"index": 0}]))
        yield {"choices": [{"index": 0, "delta": delta}]}
    if finish := _finish(step):
        last: dict[str, str] | None = None if step.odd_chunks else {}
        yield {"choices": [{"index": 0, "delta": last, "finish_reason": finish}]}
        if step.usage:
            yield {"choices": None if step.odd_chunks else [], "usage": _usage(step)}


def _pieces(text: str) -> list[str]:
    """Short enough to split words, numbers and tags."""
    return [text[start : start + 5] for start in range(0, len(text), 5)]
