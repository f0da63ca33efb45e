"""Turns an MCP result into an outcome."""

import json
from contextlib import suppress

from mcp import types

from frontdesk.database.faults import Unavailable
from frontdesk.domain.calls import REFUSAL_KEY, Call, Outcome
from frontdesk.domain.errors import Refusal
from frontdesk.domain.text import storable
from frontdesk.domain.text.secrets import Secrets

_LARGEST_RECORDS = 2_000_000
_PLAIN_FACTS = (str, int, float)


def refused(call: Call, refusal: Refusal) -> Outcome:
    return Outcome.of(call, "failed", {"error": str(refusal), **refusal.cause})


def from_built_in(call: Call, answer: types.CallToolResult) -> Outcome:
    if not answer.isError:
        return Outcome.of(call, "done", answer.structuredContent or {})
    cause = (answer.meta or {}).get(REFUSAL_KEY, {"code": "fault"})
    if cause["code"] == "unavailable":
        # The write may have landed. Only sending the same key again can tell.
        raise Unavailable(_text(answer))
    return Outcome.of(call, "failed", {"error": _text(answer), **cause})


def from_outside(
    call: Call, answer: types.CallToolResult, secrets: Secrets, most: int, *, records: bool
) -> Outcome:
    """`records` is for a replacement, whose answer a job reads. Any other answer is `text` and `data`."""
    text = secrets.hide(storable(_text(answer)))
    cut, data = max(len(text) - most, 0), {}
    if answer.structuredContent is not None:
        # Half an object is of no use to a job, so it is kept whole or not at all.
        size = len(json.dumps(answer.structuredContent, ensure_ascii=False))
        if size <= _LARGEST_RECORDS:
            data = {"data": secrets.hide_in(storable(answer.structuredContent))}
        else:
            cut = max(cut, size - most)
    if answer.isError:
        cause = (answer.meta or {}).get(REFUSAL_KEY) if records else None
        facts = cause.items() if isinstance(cause, dict) else ()
        plain = storable({name: fact for name, fact in facts if isinstance(fact, _PLAIN_FACTS)})
        return Outcome.of(call, "failed", {"code": "refused_outside", **plain, "error": text[:most], **data})
    if records and len(text) <= _LARGEST_RECORDS:
        with suppress(ValueError, RecursionError):
            if isinstance(found := answer.structuredContent or json.loads(text), dict):
                return Outcome.of(call, "done", secrets.hide_in(storable(found)))
    return Outcome.of(call, "done", {"text": text[:most], **data, **({"cut": cut} if cut else {})})


def _text(answer: types.CallToolResult) -> str:
    text = "\n".join(map(_block_text, answer.content))
    return text or (
        json.dumps(answer.structuredContent, ensure_ascii=False) if answer.structuredContent else ""
    )


def _block_text(block: types.ContentBlock) -> str:
    inner = block.resource if isinstance(block, types.EmbeddedResource) else block
    if isinstance(inner, types.TextContent | types.TextResourceContents):
        return inner.text
    if isinstance(inner, types.ResourceLink):
        return f"[{inner.name}: {inner.uri}]"
    return f"[{inner.mimeType or 'binary'} content, not shown]"
