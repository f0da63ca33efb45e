"""The understanding that needs no chat model: an encoder, example sentences and small grammars."""

import asyncio
import threading
from collections.abc import Mapping, Sequence
from dataclasses import replace

from domain.business import Business
from domain.slots import Opinion, Slots
from language.detection import detect_language
from language.dialogue.answers import gives_thanks, is_undecided, opening_answer, read_answer
from language.dialogue.confidence import best_guesses, sure_of
from language.dialogue.phrases import has_cue, opens_with
from language.dialogue.replies import as_reply, changes_job
from language.dialogue.splitting import split_requests
from language.encoder import Encoder
from language.intent_classifier import FRAGMENT, IntentClassifier, Ranking
from language.opinions import OpinionReader
from language.slots import read_slots
from language.understanding import Intent, Reading, Request, Situation


class EmbeddedUnderstanding:
    def __init__(self, encoder: Encoder, intents: Mapping[str, Intent], business: Business) -> None:
        self._encoder = encoder
        self._intents = intents
        self._business = business
        self._opinions = OpinionReader(encoder, business)
        self._classifier: IntentClassifier | None = None
        self._loading = threading.Lock()

    def load(self) -> None:
        """Blocks while it trains, on a first start, or reads what it learnt before."""
        self._loaded()

    async def read(self, text: str, situation: Situation) -> Reading:
        return await asyncio.to_thread(self._read, text.strip(), situation)

    async def opinion(self, text: str) -> Opinion:
        return await asyncio.to_thread(self._opinions.read, text)

    def _loaded(self) -> IntentClassifier:
        with self._loading:
            if self._classifier is None:
                self._encoder.load()
                self._opinions.load()
                self._classifier = IntentClassifier(self._encoder, self._intents, self._business.examples)
            return self._classifier

    def _rank(self, texts: Sequence[str]) -> list[Ranking]:
        return self._loaded().rank(texts)

    def _read(self, text: str, situation: Situation) -> Reading:
        reading = Reading(language=detect_language(text, situation.language))
        if not text:
            return reading
        if answer := read_answer(text, situation):
            if situation.asking is None and gives_thanks(text, situation):
                thanks = Request(intent="small_talk", kind="thanks", text=text)
                return reading.model_copy(update={"requests": [thanks]})
            return reading.model_copy(update={"answer": answer})
        if situation.job and situation.asking in ("approval", "yes_no") and is_undecided(text, situation):
            again = Request(intent=situation.job, text=text, continues=True)
            return reading.model_copy(update={"requests": [again]})
        slots = self._slots(text, situation)
        reading = reading.model_copy(update={"slots": slots})
        answer, rest = opening_answer(text, situation) if situation.asking else (None, text)
        parts = split_requests(rest, self._rank)
        if situation.job is None and situation.asking == "choice" and slots.choice:
            if parts[0][1][0].intent == FRAGMENT or not sure_of(parts[0][1], self._intents):
                return reading
        requests: list[Request] = []
        for words, ranking in parts:
            own = slots if words == text else self._slots(words, situation)
            if reply := as_reply(words, ranking[0], own, situation, answered=answer is not None):
                requests.append(reply)
            elif sure := sure_of(ranking, self._intents):
                fresh = replace(situation, job=None, asking=None)
                own = self._slots(words, fresh) if situation.asking else own
                requests.append(Request(intent=sure.intent, kind=sure.kind, text=words, slots=own))
            elif len(parts) == 1:
                guesses = [
                    Request(intent=guess.intent, kind=guess.kind, text=words, slots=own)
                    for guess in best_guesses(ranking, own)
                ]
                return reading.model_copy(update={"guesses": guesses})
        if any(request.continues for request in requests):
            answer = None
        if answer == "yes" and (
            not opens_with(rest, "joins", "adds") or has_cue(rest, "hedges") or changes_job(slots, situation)
        ):
            answer = None
        return reading.model_copy(update={"requests": requests, "answer": answer})

    def _slots(self, text: str, situation: Situation) -> Slots:
        slots = read_slots(text, situation)
        opinion = self._opinions.read(text, slots.rating)
        return slots.model_copy(
            update={
                "sentiment": opinion.sentiment,
                "topics": list(opinion.topics) or None,
                "topic_sentiments": opinion.topics or None,
            }
        )
