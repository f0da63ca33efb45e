"""Has a model pick the next tool call of open-ended work. What it picks is only a wish: the gate decides."""

import asyncio
import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from pydantic import BaseModel

from domain.calls import Outcome
from domain.text import storable
from language.chat.completion import Budget
from language.chat.prompt import to_choose
from language.chat.provider import Provider
from language.chat.questions import ask
from language.encoder import Encoder
from language.relevance import most_relevant
from language.understanding import Situation, Usage

MOST_TOOLS = 20
_DESCRIPTION_CHARACTERS = 500
_SCHEMA_CHARACTERS = 1500
_LATEST_RESULT_CHARACTERS = 8000
_EARLIER_RESULTS_CHARACTERS = 8000
_THOUGHT_CHARACTERS = 500

_SCHEMA = {
    "type": "object",
    "properties": {name: {"type": "string"} for name in ("thought", "tool", "arguments")},
    "required": ["thought", "tool", "arguments"],
    "additionalProperties": False,
}


@dataclass(frozen=True)
class Offer:
    name: str
    description: str
    input_schema: dict[str, Any]


class Choice(BaseModel, frozen=True):
    answered: bool = True
    thought: str = ""
    tool: str = ""
    """Empty when the model thinks that the work is done."""
    args: dict[str, Any] = {}
    usage: Usage = Usage()


class Chooser:
    def __init__(self, provider: Provider, encoder: Encoder) -> None:
        self._provider, self._encoder = provider, encoder

    async def choose(
        self,
        request: str,
        situation: Situation,
        offers: Sequence[Offer],
        done: Sequence[Outcome],
        tokens: int,
    ) -> Choice:
        descriptions = [f"{re.sub(r'[._/-]', ' ', each.name)}: {each.description[:200]}" for each in offers]
        places = await asyncio.to_thread(most_relevant, self._encoder, request, descriptions, MOST_TOOLS)
        tools = [_described(offers[place]) for place in sorted(places)]
        budget = Budget(tokens)
        choice = await ask(
            self._provider, to_choose(request, situation, tools, observed(done)), _SCHEMA, _parse, budget
        )
        return (choice or Choice(answered=False)).model_copy(update={"usage": budget.usage})


def observed(outcomes: Sequence[Outcome]) -> list[dict[str, Any]]:
    """The calls so far, cut so that a long piece of work costs no more a step than a short one."""
    share = _EARLIER_RESULTS_CHARACTERS // max(len(outcomes) - 1, 1)
    return [
        {
            "tool": each.name,
            "arguments": _cut(json.dumps(each.args, ensure_ascii=False), _DESCRIPTION_CHARACTERS),
            "status": each.status,
            "result": _cut(_result(each), _LATEST_RESULT_CHARACTERS if each is outcomes[-1] else share),
        }
        for each in outcomes
    ]


def _result(outcome: Outcome) -> str:
    return str(outcome.result.get("text") or json.dumps(outcome.result, ensure_ascii=False))


def _described(offer: Offer) -> str:
    schema = {
        key: value for key, value in offer.input_schema.items() if key in ("properties", "required", "$defs")
    }
    takes = _cut(json.dumps(schema, ensure_ascii=False, separators=(",", ":")), _SCHEMA_CHARACTERS)
    return (
        f"- {offer.name}: {_cut(' '.join(offer.description.split()), _DESCRIPTION_CHARACTERS)} Takes {takes}"
    )


def _cut(text: str, most: int) -> str:
    return text if len(text) <= most else f"{text[:most]}… (cut)"


def _parse(answer: dict[str, Any]) -> Choice:
    if "tool" not in answer:
        raise ValueError('it has no "tool"')
    args = answer.get("arguments") or {}
    try:
        args = json.loads(args, strict=False) if isinstance(args, str) else args
        json.dumps(args, allow_nan=False)
    except (ValueError, RecursionError):
        args = None
    if answer["tool"] and not isinstance(args, dict):
        raise ValueError('"arguments" is not a JSON object')
    fields = {
        "thought": str(answer.get("thought") or "")[:_THOUGHT_CHARACTERS],
        "tool": str(answer["tool"] or "").strip(),
    }
    return Choice.model_validate(storable({**fields, "args": args if answer["tool"] else {}}))
