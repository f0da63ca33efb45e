"""The understanding that needs no chat model: an encoder, example sentences and small grammars."""

import asyncio
import threading
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from frontdesk.domain.business import Business
from frontdesk.domain.slots import Opinion
from frontdesk.understanding.answers import gives_up, opening_answer
from frontdesk.understanding.commands import Clarify, Command, Start
from frontdesk.understanding.details import Details
from frontdesk.understanding.detection import detect_language
from frontdesk.understanding.dialogue.confidence import best_guesses, sure_of
from frontdesk.understanding.dialogue.console import console_request
from frontdesk.understanding.dialogue.phrases import has_cue, in_one_language, is_question, opens_with
from frontdesk.understanding.dialogue.reaching import with_contact
from frontdesk.understanding.dialogue.replies import about_it, as_reply, is_pick, settle
from frontdesk.understanding.dialogue.requests import Heard, Request
from frontdesk.understanding.dialogue.room_names import RoomNames
from frontdesk.understanding.dialogue.splitting import share_subject, split_requests, stray_clauses
from frontdesk.understanding.dialogue.ticket_orders import hinted, is_about_tickets, ticket_requests
from frontdesk.understanding.encoder import Encoder
from frontdesk.understanding.exact import read_exactly
from frontdesk.understanding.opinions import OpinionReader
from frontdesk.understanding.ranking import Candidate, Ranking
from frontdesk.understanding.reader import Intent, Reading, Situation
from frontdesk.understanding.slots import read_slots
from frontdesk.understanding.slots.filling import filled

if TYPE_CHECKING:
    from frontdesk.understanding.intent_classifier import IntentClassifier

_LONGEST_PICK = 30
# Beside an order about a ticket, these say why, and ask for nothing.
_REASONS = ("give_feedback", "support_request", "check_status", "small_talk", "out_of_scope")


class EmbeddedUnderstanding:
    """Cheap to import and to make, since behind a chat model it may never be needed."""

    def __init__(self, encoder: Encoder, intents: Mapping[str, Intent], business: Business) -> None:
        self._encoder = encoder
        self._intents = intents
        self._business = business
        self._opinions = OpinionReader(encoder, business)
        self._room_names = RoomNames(business)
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
        heard = with_contact(await asyncio.to_thread(self._read, text, situation), text, situation)
        commands: list[Command] = [_command(each, situation) for each in heard.requests]
        if picked := _picked(situation.options, heard, text):
            commands = [picked]
        elif heard.guesses and not (commands or heard.answer):
            commands = [Clarify(options=[_command(each, situation) for each in heard.guesses])]
        return Reading(
            language=heard.language,
            commands=commands,
            answer=heard.answer,
            details=heard.slots,
            unheard=heard.unheard,
        )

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
        return {name: self._generalise(each) for name, each in self._business.examples.items()}

    def _generalise(self, texts: Sequence[str]) -> list[str]:
        return [in_one_language(self._room_names.generalise(text)) for text in texts]

    def _rank(self, texts: Sequence[str]) -> list[Ranking]:
        return self._loaded().rank(self._generalise(texts))

    def _read(self, text: str, situation: Situation) -> Heard:
        language = detect_language(text, situation.language)
        if request := console_request(text, situation):
            return Heard(language=language, requests=[request])
        orders, rest = ticket_requests(text, situation)
        if orders and not rest:
            return Heard(language=language, requests=orders, slots=orders[0].slots)
        # "The soup was cold, but never mind" is still the feedback that was asked for.
        if gives_up(text, situation) and not (
            situation.asking == "text" and self._opinions.read(text).topics
        ):
            return Heard(language=language, answer="never_mind")
        if request := about_it(text, situation):
            return Heard(language=language, requests=[request])
        if not orders:
            return self._hear(text, situation, language)
        heard = self._hear(rest, replace(situation, job=None, asking=None, kind=""), language).requests
        ordered = {each.slots.ticket_id for each in orders}
        others = [
            each
            for each in heard
            if each.intent not in _REASONS
            or (is_about_tickets(each.text) and each.slots.ticket_id not in ordered)
        ]
        first = text.startswith(orders[0].text)
        requests = [*orders, *others] if first else [*others, *orders]
        # What is joined on after an order is another request, not its reason.
        unheard = [rest] if first and situation.role == "staff" and not others and _asks(rest) else []
        return Heard(language=language, requests=requests, unheard=unheard)

    def _hear(self, text: str, situation: Situation, language: str) -> Heard:
        slots = self._slots(text, situation)
        answer, rest = opening_answer(text, situation)
        parts = split_requests(rest, self._rank, asked=situation.asking not in (None, "text"))
        if len(parts) == 1 and is_pick(parts[0][1][0], slots, situation):
            return Heard(language=language, slots=slots)
        requests: list[Request] = []
        guesses: list[Request] = []
        unheard: list[str] = []
        for words, ranking in parts:
            own = slots if words == text else self._slots(words, situation)
            if reply := as_reply(words, ranking[0], own, situation, answer):
                requests.append(reply)
                continue
            if situation.asking:
                # A bare number or name in a fresh request is no answer to what the job asked.
                own = self._slots(words, replace(situation, job=None, asking=None))
            role = situation.role
            if sure := hinted(words, ranking[0], own, role) or sure_of(ranking, own, self._intents, role):
                requests.append(_request(sure, words, own))
            elif len(parts) == 1:
                guesses = [
                    _request(guess, words, own) for guess in best_guesses(ranking, own, situation.role)
                ]
            else:
                unheard.append(words)
        if situation.asking != "text":
            if has_cue(text, "hearsay") and any(each.intent == "give_feedback" for each in requests):
                requests = [Request(intent="general_question", text=text, slots=slots)]
            unheard += self._strays(requests, situation)
        reading = Heard(
            language=language, requests=share_subject(requests), slots=slots, guesses=guesses, unheard=unheard
        )
        return settle(reading, answer, text, rest, situation) if answer else reading

    def _strays(self, requests: list[Request], situation: Situation) -> list[str]:
        """A clause that gives a detail, as "also, we are six" does, has been put to use."""
        return [
            clause
            for request in requests
            for clause in stray_clauses(request, self._rank)
            if not read_slots(clause, situation).model_dump(exclude_none=True)
        ]

    def _slots(self, text: str, situation: Situation) -> Details:
        slots = read_slots(text, situation)
        opinion = self._opinions.read(text, slots.rating)
        if opinion.sentiment == "neutral" and not opinion.topics and slots.rating is None:
            return slots
        return slots.model_copy(
            update={
                "sentiment": opinion.sentiment,
                "topics": list(opinion.topics) or None,
                "topic_sentiments": opinion.topics or None,
            }
        )


def _command(request: Request, situation: Situation) -> Start:
    intent, kind = request.intent, request.kind
    # Heard wrongly, "reopen my account" would be refused, when it is a problem for a new ticket.
    if intent == "change_ticket" and not (
        situation.role == "staff" or request.slots.ticket_id or is_about_tickets(request.text)
    ):
        intent, kind = "support_request", ""
    asking = situation.asking if request.continues else None
    slots = filled(situation.intents[intent].slots, request.text, request.slots, asking)
    return Start(
        do="set" if request.continues else "start", intent=intent, kind=kind, text=request.text, slots=slots
    )


def _picked(options: Sequence[Start], heard: Heard, text: str) -> Start | None:
    """The option carries the words that it was made from, which a short pick does not repeat."""
    choice = heard.slots.choice
    if choice and abs(choice) <= len(options) and not heard.requests:
        return options[choice - 1 if choice > 0 else choice]
    if len(text) > _LONGEST_PICK or len(heard.requests) != 1:
        return None
    # "Leave feedback" only names a guess. "The soup was cold" is as short, and is the thing itself.
    said = heard.requests[0]
    option = next((each for each in options if each.intent == said.intent), None)
    return option if option and not said.has_details and (said.kind or option.has_details) else None


def _asks(words: str) -> bool:
    return opens_with(words, "orders") or is_question(words)


def _request(heard: Candidate, text: str, slots: Details) -> Request:
    if (heard.intent, heard.kind) == ("give_feedback", "") and slots.sentiment is None:
        slots = slots.model_copy(update={"sentiment": "neutral"})
    return Request(intent=heard.intent, kind=heard.kind, text=text, slots=slots)
