"""Fills the files in `prompts/`. What never changes comes first, so that providers can cache it."""

import json
from collections.abc import Iterable, Sequence
from datetime import timedelta
from pathlib import Path
from string import Template

from frontdesk.domain.business import Business, Named
from frontdesk.understanding.chat.completion import Message, estimate_tokens
from frontdesk.understanding.chat.forms import labels, topics_of
from frontdesk.understanding.chat.lexicon import lexicons
from frontdesk.understanding.reader import Intent, Situation

_HISTORY_TOKENS = 600
_HISTORY_MESSAGES = 8
_MESSAGE_CHARACTERS = 400
_LISTED = 40
_EXAMPLES_EACH = 2
_EXAMPLE_CHARACTERS = 120


_TEMPLATES = {
    file.stem: Template(file.read_text(encoding="utf-8").strip())
    for file in (Path(__file__).parent / "prompts").glob("*.md")
}
PROBE = _TEMPLATES["probe"].template


def to_read(text: str, situation: Situation, intents: Sequence[Intent]) -> list[Message]:
    business, now = situation.business, situation.now
    instructions = _TEMPLATES["read"].substitute(
        intents="\n".join(f"{label}: {meaning}" for label, meaning in labels(intents).items()),
        name=business.name,
        topics=", ".join(topics_of(business)),
        locations=_listed(business.locations),
        rooms=_listed(business.rooms),
        examples=_examples(business),
        languages=" or ".join(lexicon.name for lexicon in lexicons().values()),
    )
    # Inside one user message, the history cannot pose as the model's own words or lack its reasoning.
    question = _TEMPLATES["situation"].substitute(
        now=f"{now:%A %Y-%m-%d %H:%M}",
        days=", ".join(f"{now + timedelta(days=ahead):%a %m-%d}" for ahead in range(1, 14)),
        role=situation.role,
        job=situation.job or "none",
        asking=situation.asking or "nothing",
        history="\n".join(_recent(situation.history)) or "none",
        message=text,
    )
    return [Message("system", instructions), Message("user", question)]


def to_judge(text: str, business: Business) -> list[Message]:
    instructions = _TEMPLATES["opinion"].substitute(topics=", ".join(topics_of(business)))
    return [Message("system", instructions), Message("user", text)]


def to_repair(mistake: str) -> Message:
    return Message("user", _TEMPLATES["repair"].substitute(mistake=mistake))


def to_write(brief: str, facts: str, language_name: str) -> list[Message]:
    task = _TEMPLATES["task"].substitute(brief=brief, facts=facts, language=language_name)
    return [Message("system", _TEMPLATES["write"].template), Message("user", task)]


def to_choose(
    request: str, situation: Situation, tools: Sequence[str], calls: Sequence[object]
) -> list[Message]:
    instructions = _TEMPLATES["choose"].substitute(name=situation.business.name, tools="\n".join(tools))
    progress = _TEMPLATES["progress"].substitute(
        history="\n".join(_recent(situation.history)) or "none",
        calls="\n".join(json.dumps(each, ensure_ascii=False) for each in calls) or "none",
        message=request,
    )
    return [Message("system", instructions), Message("user", progress)]


def _listed(things: Sequence[Named]) -> str:
    # Any beyond the limit are still found, by name, by our own grammar.
    named = (f"{each.id} ({' / '.join([each.name, *each.names.values()])})" for each in things[:_LISTED])
    return ", ".join(named) or "none"


def _examples(business: Business) -> str:
    lines = [
        f"{label}: {sentence[:_EXAMPLE_CHARACTERS]}"
        for label, sentences in business.examples.items()
        for sentence in sentences[:_EXAMPLES_EACH]
    ]
    return "\n".join(lines[:_LISTED]) or "none"


def _recent(history: Sequence[tuple[str, str]]) -> Iterable[str]:
    lines: list[str] = []
    half = _MESSAGE_CHARACTERS // 2
    for role, said in reversed(history[-_HISTORY_MESSAGES:]):
        # A reply's question comes last, so it is the middle that goes.
        short = said if len(said) <= _MESSAGE_CHARACTERS else f"{said[:half]} … {said[-half:]}"
        line = f"{'desk' if role == 'assistant' else 'writer'}: {json.dumps(short, ensure_ascii=False)}"
        if estimate_tokens("".join([*lines, line])) > _HISTORY_TOKENS:
            break
        lines.append(line)
    return reversed(lines)
