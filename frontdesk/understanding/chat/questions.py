"""Asks a model to fill in a form, and gives it one chance to mend an answer that is invalid."""

import logging
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from pydantic import ValidationError

from frontdesk.understanding.chat.completion import Budget, Completion, Message
from frontdesk.understanding.chat.dialect import Schema
from frontdesk.understanding.chat.faults import ProviderError
from frontdesk.understanding.chat.prompt import to_repair
from frontdesk.understanding.chat.provider import Provider

logger = logging.getLogger(__name__)

Form = TypeVar("Form")
_LONGEST_MISTAKE = 300


async def ask(
    provider: Provider,
    messages: Sequence[Message],
    schema: Schema,
    parse: Callable[[dict[str, Any]], Form],
    budget: Budget,
) -> Form | None:
    """None on a fault, or if `parse` raises `ValueError` twice. `budget` is charged for every call."""
    for _ in range(2):
        try:
            completion = await provider.complete(messages, budget, schema)
        except ProviderError:
            return None
        try:
            return parse(_object(completion))
        except ValueError as error:
            messages = [*messages, completion.as_message(), to_repair(_mistake(error)[:_LONGEST_MISTAKE])]
    logger.warning(
        "Chat model: two invalid answers in a row. The embedded understanding serves this message."
    )
    return None


def _object(completion: Completion) -> dict[str, Any]:
    if (found := completion.json()) is None:
        raise ValueError(
            "it is too long" if completion.finish == "length" else "it holds no valid JSON object"
        )
    return found


def _mistake(error: ValueError) -> str:
    if not isinstance(error, ValidationError):
        return str(error)
    return "; ".join(f"{'.'.join(map(str, each['loc']))}: {each['msg']}" for each in error.errors())
