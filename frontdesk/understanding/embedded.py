"""The understanding that needs no chat model: an encoder, example sentences and small grammars."""

import asyncio
import threading
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from frontdesk.domain.business import Business
from frontdesk.domain.slots import Opinion
from frontdesk.understanding.answers import gives_up, opening_answer
from frontdesk.understanding.commands import Command, Start
from frontdesk.understanding.detection import detect_language
from frontdesk.understanding.dialogue.choosing import choose, follow_up, guesses
from frontdesk.understanding.dialogue.contact import with_contact
from frontdesk.understanding.dialogue.replies import as_reply, settled
from frontdesk.understanding.dialogue.splitting import parts_of, stray_clauses
from frontdesk.understanding.dialogue.things import Places
from frontdesk.understanding.dialogue.utterance import Part, Utterance
from frontdesk.understanding.encoder import Encoder
from frontdesk.understanding.exact import read_exactly
from frontdesk.understanding.opinions import OpinionReader
from frontdesk.understanding.phrases import in_one_language
from frontdesk.understanding.ranking import SURE
from frontdesk.understanding.reader import Answer, Intent, Reading, Situation

if TYPE_CHECKING:
    from frontdesk.understanding.intent_classifier import IntentClassifier

_LONGEST_PICK = 30


class EmbeddedUnderstanding:
    """Cheap to import and to make, since behind a chat model it may never be needed."""

    def __init__(self, encoder: Encoder, intents: Mapping[str, Intent], business: Business) -> None:
        self._encoder = encoder
        self._intents = intents
        self._business = business
        self._opinions = OpinionReader(encoder, business)
        self._places = Places(business)
        self._classifier: IntentClassifier | None = None
        self._loading = threading.Lock()

    def load(self) -> None:
        """Blocks while it trains, on a first start, or reads what it learnt before."""
        self._loaded()

    def following(self, business: Business) -> "EmbeddedUnderstanding":
        """For new settings. It shares all that they leave as it was, and blocks while it learns the rest."""
        new = EmbeddedUnderstanding(self._encoder, self._intents, business)
        if business.topics == self._business.topics:
            new._opinions = self._opinions
        if new._taught() == self._taught():
            new._classifier = self._classifier
        if self._classifier is not None:
            new._opinions.load()
            new.load()
        return new

    async def read(self, text: str, situation: Situation) -> Reading:
        text, situation = text.strip(), replace(situation, intents=situation.intents or self._intents)
        if exact := read_exactly(text, situation):
            return exact
        classifier = await asyncio.to_thread(self._loaded)
        utterance = Utterance(situation, classifier, self._encoder, self._opinions, self._places)
        await utterance.find_things(text)
        details = await asyncio.to_thread(utterance.details, text, in_reply=True)
        reading = Reading(language=detect_language(text, situation.language), details=details)
        # "The soup was cold, but never mind" is still the feedback that was asked for.
        if gives_up(text, situation) and not (situation.asking == "text" and details.has_verdict):
            return reading.model_copy(update={"answer": "never_mind"})
        return await _read(text, reading, utterance)

    async def opinion(self, text: str) -> Opinion:
        return await asyncio.to_thread(self._opinions.read, text)

    def _loaded(self) -> "IntentClassifier":
        with self._loading:
            if self._classifier is None:
                from frontdesk.understanding.intent_classifier import IntentClassifier

                self._encoder.load()
                self._opinions.load()
                self._classifier = IntentClassifier(self._encoder, self._intents, self._taught())
            return self._classifier

    def _taught(self) -> dict[str, list[str]]:
        return {
            name: [in_one_language(self._places.mask(text)) for text in texts]
            for name, texts in self._business.examples.items()
        }


async def _read(text: str, reading: Reading, utterance: Utterance) -> Reading:
    situation = utterance.situation
    answer, rest = opening_answer(text, situation)
    parts = await asyncio.to_thread(parts_of, rest, utterance)
    if len(parts) == 1 and _is_a_pick(parts[0], utterance):
        return reading.model_copy(
            update={"commands": _picked(situation.options, parts[0].in_reply.choice or 0)}
        )
    starts: list[Start] = []
    unheard: list[str] = []
    for part in parts:
        found = await _commands(_with_subject(part, starts, utterance), utterance, answer)
        starts += found
        unheard += [] if found or len(parts) == 1 else [part.text]
    if answer and situation.asking == "text" and [each.do for each in starts] == ["set"]:
        # In "OK, but slow" the first word is part of the feedback.
        answer, starts = None, utterance.commands(starts[0].intent, "", text, reading.details, "set")
    elif answer:
        answer, starts = await asyncio.to_thread(settled, answer, starts, rest, utterance)
    if contact := await asyncio.to_thread(with_contact, starts, text, utterance):
        return reading.model_copy(
            update={"commands": contact, "answer": answer if len(contact) > 1 else None}
        )
    if situation.asking != "text":
        for request in {each.text: each for each in starts}.values():
            unheard += await asyncio.to_thread(stray_clauses, request, utterance)
    commands: Sequence[Command] = _named(situation.options, starts, text) or starts
    if not (commands or answer or unheard):
        commands = [guesses(parts[0], utterance)]
    return reading.model_copy(update={"commands": list(commands), "answer": answer, "unheard": unheard})


async def _commands(part: Part, utterance: Utterance, answer: Answer | None) -> list[Start]:
    situation = utterance.situation
    is_another = part.best.probability >= SURE and not (
        utterance.asks_nothing(part.best) or utterance.serves(part.best, "answer", "opinion", "pass_on")
    )
    for job in situation.intents.values():
        do = job.hints.claims and situation.role in job.roles and job.hints.claims(part.text, situation)
        is_its_own = part.best.intent == job.name or job.is_kin(utterance.job(part.best))
        if do and (do == "start" or not is_another or is_its_own):
            return utterance.commands(job.name, "", part.text, part.details, do)
    reply = as_reply(part, utterance, answer)
    # A question that was answered since is nearer than a job that has finished.
    if reply and situation.asking:
        return reply
    return follow_up(part, utterance) or reply or await choose(part, utterance)


def _with_subject(part: Part, earlier: list[Start], utterance: Utterance) -> Part:
    """A request that names nobody is about the one before: "show customer 5 and disable him"."""
    details, before = part.details, earlier[-1].slots if earlier else {}
    shared = {"ticket_id": details.ticket_id or before.get("ticket_id")}
    of_everyone = utterance.job(part.best).needs(part.best.kind) == "ticket" and not details.same_customer
    if not (details.customer_id or details.customer_name or of_everyone):
        shared["customer_id"] = before.get("customer_id")
    return replace(part, details=details.model_copy(update=shared))


def _is_a_pick(part: Part, utterance: Utterance) -> bool:
    """Of one of the desk's two guesses, unlike "cancel the first booking"."""
    situation = utterance.situation
    if situation.job is not None or situation.asking != "choice" or part.in_reply.choice is None:
        return False
    return utterance.asks_nothing(part.best) or part.best.probability < SURE


def _picked(options: Sequence[Start], choice: int) -> list[Start]:
    return [options[choice - 1 if choice > 0 else choice]] if abs(choice) <= len(options) else []


def _named(options: Sequence[Start], said: list[Start], text: str) -> list[Start]:
    """ "Leave feedback" only names a guess. "The soup was cold" is the thing itself."""
    if len(text) > _LONGEST_PICK or len(said) != 1 or said[0].has_details:
        return []
    return [each for each in options if each.intent == said[0].intent and (said[0].kind or each.has_details)][
        :1
    ]
