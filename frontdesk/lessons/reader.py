"""Puts what staff have taught before the embedded reader's own reading. Nothing is trained."""

import asyncio

from frontdesk.domain.slots import Opinion
from frontdesk.jobs.labels import current_label
from frontdesk.lessons.matching import Closeness, Likeness, Phrases
from frontdesk.lessons.store import Lessons
from frontdesk.understanding.commands import Clarify, Start
from frontdesk.understanding.detection import detect_language
from frontdesk.understanding.encoder import Encoder
from frontdesk.understanding.reader import Reading, Situation, Understanding, serving
from frontdesk.understanding.slots import read_slots
from frontdesk.understanding.slots.filling import filled


class TaughtUnderstanding:
    def __init__(self, own: Understanding, lessons: Lessons, encoder: Encoder) -> None:
        self._own, self._lessons, self._encoder = own, lessons, encoder
        self._phrases = Phrases((), encoder)

    async def lesson_for(self, text: str, situation: Situation) -> Start | None:
        """Of a phrase that the text repeats, unless a job waits for an answer."""
        like = None if situation.asking else await self._nearest(text)
        return _as_taught(like, text, situation) if like and like.is_same else None

    async def read(self, text: str, situation: Situation) -> Reading:
        if self._lessons.are_absent:
            return await self._own.read(text, situation)
        like = await self._nearest(text)
        if like and like.is_same and like.lesson.file and (answer := await self.lesson_for(text, situation)):
            return Reading(language=detect_language(text, situation.language), commands=[answer])
        reading = await self._own.read(text, situation)
        if _is_a_reply(reading, situation):
            return reading
        if len(reading.starts) > 1 and not (like and like.is_same):
            commands = [
                _corrected(each, await self._nearest(each.text), each.text, situation) or each
                for each in reading.starts
            ]
            return reading.model_copy(update={"commands": commands})
        if corrected := _corrected(next(iter(reading.starts), None), like, text, situation):
            return reading.model_copy(update={"commands": [corrected]})
        match reading.commands:
            case [Clarify(options=options)] if (
                like and not like.lesson.file and (guess := _as_taught(like, text, situation))
            ):
                others = [each for each in options if each.intent != guess.intent]
                return reading.model_copy(update={"commands": [Clarify(options=[guess, *others][:2])]})
        return reading

    async def opinion(self, text: str) -> Opinion:
        return await self._own.opinion(text)

    async def _nearest(self, text: str) -> Likeness | None:
        def nearest() -> Likeness | None:
            if (lessons := self._lessons.all()) is not self._phrases.lessons:
                self._phrases = Phrases(lessons, self._encoder)
            like = self._phrases.nearest(text) if self._phrases.lessons else None
            is_over = like and like.lesson.file and not self._lessons.answer_to(like.lesson)
            return None if is_over else like

        return None if self._lessons.are_absent else await asyncio.to_thread(nearest)


def _corrected(heard: Start | None, like: Likeness | None, text: str, situation: Situation) -> Start | None:
    if like is None or (taught := _as_taught(like, text, situation)) is None:
        return None
    if heard and heard.do == "set" and heard.intent == taught.intent:
        taught = taught.model_copy(update={"do": "set"})
    jobs = situation.intents
    # The added word may be "cancel".
    is_outweighed = like.closeness is Closeness.RELATED or (heard and jobs[heard.intent].writes)
    if like.is_same or not is_outweighed:
        return taught
    if heard and heard.intent != serving(jobs, "off_topic"):
        return None
    if like.lesson.file:
        # The search judges whether the answer fits.
        return Start(intent=taught.intent, text=text)
    # A job that changes something never starts on a guess.
    return None if jobs[taught.intent].writes else taught


def _as_taught(like: Likeness, text: str, situation: Situation) -> Start | None:
    if like.lesson.file:
        return Start(intent=serving(situation.intents, "lesson"), kind="lesson", text=like.lesson.phrase)
    intent, _, kind = current_label(like.lesson.intent).partition(".")
    if (job := situation.intents.get(intent)) is None:
        return None
    return Start(
        intent=intent, kind=kind, text=text, slots=filled(job.slots, text, read_slots(text, situation))
    )


def _is_a_reply(reading: Reading, situation: Situation) -> bool:
    """A yes, a pick, or what the job under way asked for. No lesson may change those."""
    if reading.answer or (situation.asking and reading.details.choice):
        return True
    continued = [each for each in reading.starts if each.do == "set" and situation.asking]
    return any(situation.asking == "text" or each.has_details for each in continued)
