"""One message as it is being read: its details, and the jobs that its words may mean here and now."""

import asyncio
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, Literal

from frontdesk.domain.features import features_in
from frontdesk.domain.records.documents import SearchResult
from frontdesk.understanding.commands import Start
from frontdesk.understanding.details import Details
from frontdesk.understanding.dialogue.clauses import DIALOGUE, affirmed, without_kept
from frontdesk.understanding.dialogue.things import (
    Places,
    customer_in,
    masked,
    names_a_task,
    points_at_a_booking,
    stand_in,
    ticket_in,
)
from frontdesk.understanding.encoder import Encoder
from frontdesk.understanding.opinions import OpinionReader
from frontdesk.understanding.phrases import has_cue, in_one_language, is_worded_as_question
from frontdesk.understanding.ranking import FRAGMENT, SURE, Candidate, Label, Ranking
from frontdesk.understanding.reader import Event, Intent, Situation, Thing
from frontdesk.understanding.slots import read_slots
from frontdesk.understanding.slots.filling import filled

if TYPE_CHECKING:
    from frontdesk.understanding.classifier import Matrix
    from frontdesk.understanding.intent_classifier import IntentClassifier

_LONGEST_ORDER = 200
"""A longer message is not searched for customers and tickets."""
_POSSIBLE = 0.01
_END_BYTES = 2000
_NO_JOB = Intent(name=FRAGMENT, description="")
_NUMBER = re.compile(r"(?<![\w:])\d+(?![a-z\d:])|#\d", re.ASCII)


@dataclass(frozen=True)
class Part:
    """The words of one request."""

    text: str
    ranking: Ranking
    details: Details
    in_reply: Details
    """The same, if the words answer what the desk asked. Then a bare number or name means something."""

    @property
    def best(self) -> Candidate:
        return self.ranking[0]


class Utterance:
    """The methods that are not async block."""

    def __init__(
        self,
        situation: Situation,
        classifier: "IntentClassifier",
        encoder: Encoder,
        opinions: OpinionReader,
        places: Places,
    ) -> None:
        self.situation, self.vocabulary = situation, classifier.vocabulary
        self._classifier, self._encoder, self._opinions, self._places = classifier, encoder, opinions, places
        self._things: set[Thing] = set()
        self._favoured: set[Thing] = set()
        self._customer: str | None = None
        self._ticket: int | None = None
        self._scores: dict[str, Matrix] = {}
        self._details: dict[tuple[str, bool], Details] = {}
        self._found: dict[str, SearchResult] = {}

    async def find_things(self, text: str) -> None:
        situation = self.situation
        looks = situation.role == "staff" and len(text) <= _LONGEST_ORDER
        if looks:
            self._customer = await customer_in(text, situation, self.vocabulary)
        details = await asyncio.to_thread(self.details, text)
        self._things = _things_in(text, details, situation)
        if len(text) > _LONGEST_ORDER:
            return
        [scores] = await asyncio.to_thread(self._scored, [text])
        likely = [each for each in self._classifier.ranking(scores) if each.probability >= _POSSIBLE]
        # Only what could change the outcome is looked up.
        at_stake = {self.job(each).about(kind) for each in likely for kind in ("", *self.job(each).kinds)}
        is_of_a_room = details.room_id or self.features(text) or self.speaks_of_a_room(text)
        if is_of_a_room and (details.people or details.location or (details.when and details.when.start)):
            self._favoured.add("room")
        is_in_hand = (
            situation.asking and situation.intents.get(situation.job or "", _NO_JOB).about("") == "room"
        )
        if is_in_hand and has_cue(text, "points_back"):
            self._favoured.add("room")  # As in "how much do they cost?"
        if details.when and details.when.day and not (details.when.start or is_of_a_room):
            self._favoured.add("day")
        if details.updates:
            self._favoured.add("change")
        if not looks and "booking" in at_stake and await points_at_a_booking(details, situation):
            self._favoured.add("booking")
        if looks and (details.ticket_id or "#" in text):
            self._favoured.add("ticket")
        elif looks and not (details.choice or _NUMBER.search(text)):
            await self._find_by_subject(text, at_stake)

    async def _find_by_subject(self, text: str, at_stake: set[Thing | None]) -> None:
        """A task or a ticket. Unless the words plainly describe a ticket, they must share a word with it."""
        situation, described = self.situation, DIALOGUE.finds("described", text.lower())
        may_be_a_task = (described or "task" in at_stake) and not has_cue(text, "ticket")
        if may_be_a_task and await names_a_task(text, situation, self.vocabulary):
            self._favoured.add("task")
            return
        is_in_view = situation.known.ticket_id and has_cue(text, "points_back")
        if not described and (is_in_view or "ticket" not in at_stake):
            return
        found = await ticket_in(text, situation, self.vocabulary, self._encoder.encode)
        if found and (described or found[1]):
            self._ticket = found[0]
            self._favoured |= {"ticket"} if found[1] else set()
            self._things.add("ticket")
            self._scores.clear()

    def job(self, heard: Candidate | Start) -> Intent:
        return self.situation.intents.get(heard.intent, _NO_JOB)

    def serves(self, heard: Candidate | Start, *events: Event) -> bool:
        return any(event in self.job(heard).on for event in events)

    def asks_nothing(self, heard: Candidate | Start) -> bool:
        return heard.intent == FRAGMENT or self.serves(heard, "chatter", "off_topic")

    def is_theirs(self, heard: Candidate) -> bool:
        return self.situation.role in self.job(heard).roles

    def rank(self, texts: Sequence[str]) -> list[Ranking]:
        return [self._ranking(scores) for scores in self._scored(texts)]

    def part(self, text: str, ranking: Ranking) -> Part:
        details, in_reply = self.details(text), self.details(text, in_reply=True)
        if self._ticket and not details.ticket_id:
            details = details.model_copy(update={"ticket_id": self._ticket})
        return Part(text, ranking, details, in_reply)

    def details(self, text: str, *, in_reply: bool = False) -> Details:
        in_reply = in_reply or not self.situation.asking
        if (text, in_reply) not in self._details:
            situation = self.situation if in_reply else replace(self.situation, job=None, asking=None)
            self._details[text, in_reply] = self._read(text, situation)
        return self._details[text, in_reply]

    def commands(
        self, intent: str, kind: str, text: str, details: Details, do: Literal["start", "set"] = "start"
    ) -> list[Start]:
        """With the job's slots filled. The job may make several requests of them, or hand them to another."""
        job = self.situation.intents[intent]
        slots = filled(job.slots, text, details, self.situation.asking if do == "set" else None)
        start = Start(do=do, intent=intent, kind=kind, text=text, slots=slots)
        starts = job.hints.read(start, self.situation) if job.hints.read else [start]
        if len(starts) == 1 and starts[0].intent != intent and not starts[0].slots:
            return self.commands(starts[0].intent, starts[0].kind, starts[0].text, details, starts[0].do)
        return starts

    async def documents(self, text: str) -> SearchResult:
        if text not in self._found:
            query = masked(affirmed(text), self._places.names, " ")
            found = await self.situation.look_up("docs.search_docs", query=query)
            self._found[text] = SearchResult.model_validate(found or {"passages": []})
        return self._found[text]

    def features(self, text: str) -> list[str]:
        """The things in it that a room may have."""
        own = [each for room in self.situation.business.rooms for each in room.features]
        return [found[0] for found in features_in(masked(text, self._places.names, " ").casefold(), own)]

    def speaks_of_a_room(self, text: str) -> bool:
        return has_cue(self._masked(text), "room")

    def _masked(self, text: str) -> str:
        text = self._places.mask(affirmed(text))
        for pattern in DIALOGUE.patterns("described") if self._ticket and not _only_asks(text) else ():
            text = pattern.sub(stand_in("ticket", text), text.lower())
        if self._customer:
            text = masked(text, [self._customer], stand_in("customer", text))
        return in_one_language(text)

    def _scored(self, texts: Sequence[str]) -> list["Matrix"]:
        if new := [text for text in dict.fromkeys(texts) if text not in self._scores]:
            self._scores |= zip(new, self._classifier.scores(list(map(self._masked, new))), strict=True)
        return [self._scores[text] for text in texts]

    def _ranking(self, scores: "Matrix") -> Ranking:
        """Another role's job counts only if it is plainly meant, so that they are told whose it is."""
        situation = self.situation

        def needs(label: Label) -> Thing | None:
            return situation.intents.get(label[0], _NO_JOB).needs(label[1])

        def is_possible(label: Label) -> bool:
            return (label[0] == FRAGMENT or label[0] in situation.intents) and (
                needs(label) is None or needs(label) in self._things
            )

        def is_theirs(label: Label) -> bool:
            return is_possible(label) and situation.role in situation.intents.get(label[0], _NO_JOB).roles

        def is_favoured(label: Label) -> bool:
            return situation.intents.get(label[0], _NO_JOB).about(label[1]) in self._favoured

        best, *_ = ranking = self._classifier.ranking(scores, is_possible, is_favoured)
        is_answer = situation.asking not in (None, "approval", "yes_no")
        if not self.is_theirs(best) and best.probability >= SURE and not is_answer:
            return ranking
        return self._classifier.ranking(scores, is_theirs, is_favoured)

    def _read(self, text: str, situation: Situation) -> Details:
        details = read_slots(without_kept(text), situation)
        found: dict[str, Any] = {}
        if details.when and (wanted := affirmed(text)) != without_kept(text):
            # "Don't cancel Friday, cancel Monday."
            rest = read_slots(wanted, situation)
            if rest.when and rest.when.day:
                found = {name: getattr(rest, name) for name in ("when", "start_time", "end_time")}
        if not (details.room_id or details.unwanted_rooms):
            found["room_id"] = self._places.room_called(affirmed(text))
        if (when := details.when) and when.day and when.day_by == "number" and not when.start:
            # After a list of tickets, 6号 is no date.
            listed = when.day.day in situation.known.listed_tickets and situation.role == "staff"
            found |= {"ticket_id": when.day.day, "when": None, "period": None} if listed else {}
        named = self._customer
        if named and named.casefold() in text.casefold() and named not in (details.updates or {}).values():
            is_longer = named.casefold() in (details.customer_name or "").casefold().split()
            found["customer_name"] = details.customer_name if is_longer else named
        opinion = self._opinions.read(_both_ends(text), details.rating)
        if opinion.sentiment != "neutral" or opinion.topics or details.rating:
            found |= {
                "sentiment": opinion.sentiment,
                "topics": list(opinion.topics) or None,
                "topic_sentiments": opinion.topics or None,
            }
        return details.model_copy(update=found)


def _both_ends(text: str) -> str:
    """The encoder's work grows with the bytes, and a long review gives its verdict first or last."""
    whole = text.encode(errors="replace")
    if len(whole) <= 2 * _END_BYTES:
        return text
    return (whole[:_END_BYTES] + b"\n" + whole[-_END_BYTES:]).decode(errors="ignore")


def _only_asks(text: str) -> bool:
    """ "Any tickets about refunds?" describes none in particular."""
    return is_worded_as_question(text) and not has_cue(text, "orders")


def _things_in(text: str, details: Details, situation: Situation) -> set[Thing]:
    """What the message speaks of, or what "it" could mean."""
    known, staff = situation.known, situation.role == "staff"
    job = situation.intents.get(situation.job or "", _NO_JOB)
    # Beside a ticket that is only proposed, "make it urgent" is a correction.
    in_view = (not situation.asking or job.needs(situation.kind) == "ticket") and (
        known.ticket_id or known.listed_tickets or situation.asking
    )
    numbered = staff and _NUMBER.search(text) and not (details.when or details.room_id or details.customer_id)
    found: dict[Thing, object] = {
        "staff": staff,
        "ticket": details.ticket_id
        or in_view
        or numbered
        or (staff and "#" in text)
        or has_cue(text, "ticket"),
        "feedback": has_cue(text, "feedback") or (known.feedback_id and "opinion" in job.on),
        "link": has_cue(text, "link"),
        "note": has_cue(text, "note"),
        "contact": (details.email or details.phone) and known.has_a_matter,
    }
    return {thing for thing, is_there in found.items() if is_there}
