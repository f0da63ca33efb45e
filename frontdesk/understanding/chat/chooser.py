"""Has a model pick the next tool call of open-ended work. What it picks is only a wish: the gate decides."""

import asyncio
import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from pydantic import BaseModel

from frontdesk.domain.calls import Outcome
from frontdesk.domain.text import storable
from frontdesk.domain.usage import Usage
from frontdesk.understanding.chat.completion import Budget
from frontdesk.understanding.chat.prompt import to_choose
from frontdesk.understanding.chat.provider import Provider
from frontdesk.understanding.chat.questions import ask
from frontdesk.understanding.encoder import Encoder
from frontdesk.understanding.reader import Situation
from frontdesk.understanding.relevance import most_relevant

_MOST_THIRD_PARTY = 20
_MOST_BUILT_IN = 4
_SEARCH = "search_tools"
_MOST_SEARCHES = 2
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
    third_party: bool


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
        budget, query = Budget(tokens), request
        for _ in range(1 + _MOST_SEARCHES):
            tools = [_described(each) for each in await asyncio.to_thread(self._relevant, query, offers)]
            messages = to_choose(request, situation, tools, observed(done))
            choice = await ask(self._provider, messages, _SCHEMA, _parse, budget)
            if choice is None or choice.tool != _SEARCH:
                break
            query, budget.deadline = str(choice.args.get("query") or choice.thought)[:500], None
        else:
            choice = Choice()
        return (choice or Choice(answered=False)).model_copy(update={"usage": budget.usage})

    def _relevant(self, request: str, offers: Sequence[Offer]) -> list[Offer]:
        """The built-in tools have jobs of their own, so here they get only a few places."""
        shown = []
        for third_party, most in ((True, _MOST_THIRD_PARTY), (False, _MOST_BUILT_IN)):
            kind = [each for each in offers if each.third_party == third_party]
            texts = [f"{re.sub(r'[._/-]', ' ', each.name)}: {each.description[:200]}" for each in kind]
            shown += [kind[place] for place in sorted(most_relevant(self._encoder, request, texts, most))]
        return shown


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
