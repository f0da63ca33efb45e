"""The understanding that asks a chat model, once for a message."""

import asyncio
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from hashlib import sha256
from typing import Any

from frontdesk.domain.business import Business
from frontdesk.domain.slots import Opinion, Slots
from frontdesk.understanding.chat.completion import Budget
from frontdesk.understanding.chat.forms import OpinionForm, ReadingForm, opinion_schema, reading_schema
from frontdesk.understanding.chat.grounding import views
from frontdesk.understanding.chat.interpretation import interpret
from frontdesk.understanding.chat.lexicon import lexicons, other_languages
from frontdesk.understanding.chat.prompt import to_judge, to_read
from frontdesk.understanding.chat.provider import Provider
from frontdesk.understanding.chat.questions import ask
from frontdesk.understanding.dialogue.bare import without_model
from frontdesk.understanding.dialogue.phrases import phrase_books
from frontdesk.understanding.reader import Intent, Reading, Situation, Understanding
from frontdesk.understanding.slots import read_slots
from frontdesk.understanding.subjects.words import books

_REMEMBERED = 1024
_SHORT_CHARACTERS = 200
"""So few take a few milliseconds to read, which is not worth a thread."""
_CONFIDENCE = 1.0  # A chat model gives no odds, so this is nominal.


@dataclass(frozen=True)
class _Heard:
    """What `read` leaves for `opinion`, which the feedback server calls later in the same turn."""

    opinion: Opinion | None
    tokens_left: int


class ChatUnderstanding:
    def __init__(
        self, provider: Provider, intents: Mapping[str, Intent], business: Business, fallback: Understanding
    ) -> None:
        self._provider = provider
        self._intents = intents
        self._business = business
        self._fallback = fallback
        self._schema = reading_schema(list(intents.values()))
        self._heard: dict[bytes, _Heard] = {}

    def load(self) -> None:
        """Blocks while it reads the word lists and compiles the grammars, so that no turn has to."""
        phrase_books()
        other_languages()
        lexicons()
        books()
        read_slots("I'm Ann. Room 1 for 2 tomorrow at 3", Situation(datetime(2000, 1, 1), self._business))

    async def read(self, text: str, situation: Situation) -> Reading:
        text = text.strip()
        if situation.job is None and situation.asking == "choice":
            # Only the fallback offers guesses, so it hears the pick.
            return await self._fallback.read(text, situation)
        if reading := without_model(text, situation):
            return reading
        budget = Budget(self._business.limits.model_tokens)
        messages = to_read(text, situation, list(self._intents.values()))
        if form := await ask(self._provider, messages, self._schema, self._parse, budget):
            reading = await _interpreted(form, text, situation)
        else:
            reading = await self._fallback.read(text, situation)
        for words, slots in [(text, reading.slots), *((each.text, each.slots) for each in reading.requests)]:
            # A model that has failed this turn is not asked again.
            self._remember(words, _Heard(_opinion(slots) if form else None, budget.left if form else 0))
        return reading.model_copy(update={"usage": budget.usage})

    async def opinion(self, text: str) -> Opinion:
        heard = self._heard.get(_digest(text)) or _Heard(None, self._business.limits.model_tokens)
        if heard.opinion:
            return heard.opinion
        if heard.tokens_left > 0:
            messages, schema = to_judge(text, self._business), opinion_schema(self._business)
            budget = Budget(heard.tokens_left)
            if form := await ask(self._provider, messages, schema, OpinionForm.model_validate, budget):
                topics = views(form.topics, self._business)
                return Opinion(sentiment=form.sentiment, confidence=_CONFIDENCE, topics=topics)
        return await self._fallback.opinion(text)

    def _parse(self, answer: dict[str, Any]) -> ReadingForm:
        form = ReadingForm.model_validate(answer)
        for request in form.requests:
            if request.intent not in self._intents:
                raise ValueError(f'"{request.intent}" is not in the list of intents')
            if request.kind not in self._intents[request.intent].kinds:
                request.kind = ""
        return form

    def _remember(self, text: str, heard: _Heard) -> None:
        self._heard.pop(key := _digest(text), None)
        self._heard[key] = heard
        if len(self._heard) > _REMEMBERED:
            del self._heard[next(iter(self._heard))]


async def _interpreted(form: ReadingForm, text: str, situation: Situation) -> Reading:
    if len(text) <= _SHORT_CHARACTERS:
        return interpret(form, text, situation)
    return await asyncio.to_thread(interpret, form, text, situation)


def _opinion(slots: Slots) -> Opinion | None:
    if slots.sentiment is None:
        return None
    return Opinion(sentiment=slots.sentiment, confidence=_CONFIDENCE, topics=slots.topic_sentiments or {})


def _digest(text: str) -> bytes:
    """In place of the text, which a person may ask us to erase."""
    return sha256(text.strip().encode(errors="replace")).digest()
