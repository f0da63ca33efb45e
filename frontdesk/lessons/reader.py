"""Puts what staff have taught before any understanding's own reading. Nothing is trained."""

import asyncio
from collections.abc import Mapping

from frontdesk.domain.slots import Opinion
from frontdesk.jobs.documents import TAUGHT
from frontdesk.lessons.matching import Closeness, Likeness, Phrases
from frontdesk.lessons.store import Lessons
from frontdesk.understanding.detection import detect_language
from frontdesk.understanding.dialogue.bare import without_model
from frontdesk.understanding.encoder import Encoder
from frontdesk.understanding.reader import Intent, Reading, Request, Situation, Understanding


class TaughtUnderstanding:
    def __init__(
        self, own: Understanding, lessons: Lessons, encoder: Encoder, intents: Mapping[str, Intent]
    ) -> None:
        self._own, self._lessons, self._encoder, self._intents = own, lessons, encoder, intents
        self._phrases = Phrases((), encoder)

    async def read(self, text: str, situation: Situation) -> Reading:
        if self._lessons.are_absent:
            return await self._own.read(text, situation)
        like = await asyncio.to_thread(self._nearest, text)
        if (
            like
            and like.is_same
            and like.lesson.file
            and not (situation.asking or without_model(text, situation))
        ):
            # An answer needs no slots, so no model is asked.
            language = detect_language(text, situation.language)
            return Reading(language=language, requests=[_as_taught(like, Request(intent="", text=text))])
        reading = await self._own.read(text, situation)
        if not self._phrases.lessons or _is_a_reply(reading, situation):
            return reading
        if len(reading.requests) > 1 and not (like and like.is_same):
            requests = [
                self._corrected(each, await asyncio.to_thread(self._nearest, each.text)) or each
                for each in reading.requests
            ]
            return reading.model_copy(update={"requests": requests})
        first = reading.requests[0] if reading.requests else Request(intent="", text=text)
        whole = first.model_copy(update={"text": text.strip(), "slots": reading.slots})
        if corrected := self._corrected(whole, like):
            return reading.model_copy(update={"requests": [corrected], "guesses": [], "warmth": ""})
        if like and reading.guesses and not like.lesson.file:
            guess = _as_taught(like, whole)
            others = [each for each in reading.guesses if each.intent != guess.intent]
            return reading.model_copy(update={"guesses": [guess, *others][:2]})
        return reading

    async def opinion(self, text: str) -> Opinion:
        return await self._own.opinion(text)

    def _nearest(self, text: str) -> Likeness | None:
        if (lessons := self._lessons.all()) is not self._phrases.lessons:
            self._phrases = Phrases(lessons, self._encoder)
        like = self._phrases.nearest(text) if self._phrases.lessons else None
        is_over = like and like.lesson.file and not self._lessons.answer_to(like.lesson)
        return None if is_over else like

    def _corrected(self, request: Request, like: Likeness | None) -> Request | None:
        if like is None:
            return None
        # The added word may be "cancel".
        is_outweighed = like.closeness is Closeness.RELATED or self._writes(request.intent)
        if like.is_same or not is_outweighed:
            return _as_taught(like, request)
        if request.intent not in ("", "out_of_scope"):
            return None
        if like.lesson.file:
            # The search judges whether the answer fits.
            return request.model_copy(update={"intent": "general_question", "kind": ""})
        # A job that changes something never starts on a guess.
        return None if self._writes(like.lesson.intent.partition(".")[0]) else _as_taught(like, request)

    def _writes(self, intent: str) -> bool:
        return intent in self._intents and self._intents[intent].writes


def _as_taught(like: Likeness, request: Request) -> Request:
    if like.lesson.file:
        return Request(intent="general_question", kind=TAUGHT, text=like.lesson.phrase)
    intent, _, kind = like.lesson.intent.partition(".")
    continues = request.continues and request.intent == intent
    return request.model_copy(update={"intent": intent, "kind": kind, "continues": continues})


def _is_a_reply(reading: Reading, situation: Situation) -> bool:
    """A yes, a pick, or what the job under way asked for. No lesson may change those."""
    if reading.answer or (situation.asking and reading.slots.choice):
        return True
    continued = [each for each in reading.requests if each.continues and situation.asking]
    return any(situation.asking == "text" or each.has_details for each in continued)
