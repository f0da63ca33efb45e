"""What a chat model is told. What changes least comes first, so that providers can cache it."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import timedelta
from itertools import groupby
from pathlib import Path
from string import Template
from typing import Any

from frontdesk.domain.business import Business, Location
from frontdesk.domain.records.documents import Source
from frontdesk.understanding.chat.tools import Tool
from frontdesk.understanding.messages import Message, estimate_tokens
from frontdesk.understanding.reader import Situation

PAGE = 6000
"""The characters of a tool's result that a model is shown at a time."""

_HISTORY_TOKENS = 1200
_MESSAGE_CHARACTERS = 1200
_EXAMPLES_EACH = 2
_WEEKDAYS = ("Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun")
_TEMPLATES = {
    file.stem: Template(file.read_text(encoding="utf-8").strip())
    for file in (Path(__file__).parent / "prompts").glob("*.md")
}


@dataclass(frozen=True)
class Briefing:
    """What a chat model has beyond the situation."""

    tokens: int
    facts: Mapping[str, Any] = field(default_factory=dict)
    """By heading: the caller, their records, and what is open."""
    passages: Sequence[Source] = ()
    """All that it has been shown of the documents."""
    tools: Sequence[Tool] = ()
    exchange: Sequence[Message] = ()
    """Its answers in this turn, and their results."""
    results: Sequence[str] = ()
    """What tools have answered. Unlike the exchange, it holds no error that echoes the model's own words."""
    changed: bool = False
    """Whether this turn has changed anything."""
    every_job: bool = False
    """Offers also the jobs that it would do better in its own words."""


def filled(template: str, **values: str) -> str:
    return _TEMPLATES[template].substitute(values)


def as_json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"), default=str)


def standing_prompt(business: Business) -> str:
    owners = filled("instructions", instructions=business.instructions) if business.instructions else ""
    return f"{filled('agent', business=business_facts(business))}\n\n{owners}".strip()


def conversation(text: str, situation: Situation, briefing: Briefing, language: str) -> list[Message]:
    now = situation.now
    # Quoted in one message, the desk's sentences cannot pass for the model's own, which it would imitate.
    asked = filled(
        "situation",
        now=f"{now:%A %Y-%m-%d %H:%M}",
        days=", ".join(f"{now + timedelta(days=ahead):%a %m-%d}" for ahead in range(1, 15)),
        language=language,
        facts="\n".join(f"{heading}: {as_json(fact)}" for heading, fact in briefing.facts.items() if fact),
        history="\n".join(_recent(situation.history)) or "none",
        message=text,
    )
    start = [
        Message(role="system", content=standing_prompt(situation.business)),
        Message(role="user", content=asked),
    ]
    return [*start, *_paired(briefing.exchange)]


def business_facts(business: Business) -> str:
    reach = {"phone": business.phone, "email": business.email}
    lines = [
        as_json(
            {"name": business.name, "timezone": business.timezone, "currency": business.currency}
            | _given(reach)
        ),
        *(f"Location: {as_json(_location(each))}" for each in business.locations),
        *(f"Meeting room: {as_json(_given(each.model_dump(mode='json')))}" for each in business.rooms),
        f"Feedback topics: {', '.join(business.all_topics)}",
        *(
            f"The owner's examples of {job}: {as_json(each[:_EXAMPLES_EACH])}"
            for job, each in business.examples.items()
        ),
    ]
    return "\n".join(lines)


def page_of(result: Message, page: int) -> str:
    pages, text = -(-len(result.content) // PAGE), result.content[(page - 1) * PAGE : page * PAGE]
    return (
        text
        if pages <= 1
        else f'{text}\n(Page {page} of {pages}. read_more has the rest of "{result.tool_call_id}".)'
    )


def _location(place: Location) -> dict[str, Any]:
    hours = {}
    for written, group in groupby(range(7), place.hours.written):
        days = [_WEEKDAYS[day] for day in group]
        hours["-".join(dict.fromkeys([days[0], days[-1]]))] = written or "closed"
    named = place.model_dump(include={"id", "name", "names", "address"})
    return _given(named | {"hours": hours, "closed": sorted(place.closed)})


def _given(fields: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if value}


def _paired(exchange: Sequence[Message]) -> list[Message]:
    """Providers refuse a call that its result does not follow."""
    results = {each.tool_call_id: each for each in exchange if each.role == "tool"}
    paired = []
    for message in (each for each in exchange if each.role != "tool"):
        paired.append(message)
        for call in message.tool_calls:
            result = results.get(call.id)
            # What read_more gives is a page already.
            told = (
                "No result."
                if result is None
                else result.content
                if call.name == "read_more"
                else page_of(result, 1)
            )
            paired.append(Message(role="tool", tool_call_id=call.id, content=told))
    return paired


def _recent(history: Sequence[tuple[str, str]]) -> list[str]:
    lines: list[str] = []
    half = _MESSAGE_CHARACTERS // 2
    for role, said in reversed(history):
        # A reply's question comes last, so it is the middle that goes.
        short = said if len(said) <= _MESSAGE_CHARACTERS else f"{said[:half]} … {said[-half:]}"
        line = f"{'desk' if role == 'assistant' else 'person'}: {as_json(short)}"
        if lines and estimate_tokens("".join([*lines, line])) > _HISTORY_TOKENS:
            break
        lines.append(line)
    return lines[::-1]
