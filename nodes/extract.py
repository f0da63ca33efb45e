"""Applies a reading's commands: checks their slots, and makes the turn's agenda."""

from typing import Any

from pydantic import ValidationError

from frontdesk.checkpoints import approvals
from frontdesk.checkpoints.records import ApprovalStatus, Decision
from frontdesk.jobs.definition import JobType
from frontdesk.jobs.job import Progress
from frontdesk.jobs.slots import Contact
from frontdesk.nodes.agent import told
from frontdesk.nodes.open_jobs import asked, in_focus, offered, without
from frontdesk.nodes.state import State, Update, Verdict
from frontdesk.nodes.turn import Turn, phrasebook
from frontdesk.understanding.answers import PROPOSALS
from frontdesk.understanding.commands import CallTool, Clarify, Drop, Say, Start
from frontdesk.understanding.reader import Answer, Event, Reading, serving

_LONGEST_DOUBT = 30
"""So few words with no detail in them, such as "let me think", change nothing in a proposal."""
_MOST_RECALLED = 4


async def extract(state: State, turn: Turn) -> Update:
    assert state.reading is not None
    reducer = _Reducer(state.model_copy(update={"reading": None}), turn)
    await reducer.apply(state.reading)
    return {name: value for name, value in reducer.state if value is not getattr(state, name)}


class _Reducer:
    def __init__(self, state: State, turn: Turn) -> None:
        self.state, self._turn, self._say = state, turn, phrasebook(state.language)
        self._focus = None if state.guesses or state.model_asked else in_focus(state.jobs)

    async def apply(self, reading: Reading) -> None:
        state, work = self.state, self.state.work
        if reading.answer == "yes" and state.guesses and not (reading.commands or self._turn.showing):
            return  # A yes picks neither, so they are offered again.
        state.guesses, state.usage = [], state.usage + reading.usage
        if reading.exchange:
            more = {
                "exchange": [*work.exchange, *reading.exchange],
                "rounds": work.rounds + 1,
                "goes_on": reading.again,
            }
            state.work = work.model_copy(update=more)
            thought = reading.exchange[0].content
            if thought and self._turn.caller.is_staff and any(each.do == "call" for each in reading.commands):
                self._turn.emit("thought", {"text": thought})
        # "No, at 4" is a correction. A yes never is: it must leave the proposal exactly as it stands.
        if reading.answer and not any(each.do == "set" for each in reading.commands):
            self._answer(reading.answer, alone=not reading.commands)
        for command in reading.commands:
            match command:
                case Start():
                    await self._request(command)
                case Drop():
                    await self._drop(command.intent, alone=len(reading.commands) == 1)
                case Clarify() if not (self._focus and self._focus.question and self._focus.reminders):
                    # Beside a job's open question, the answer to one of them would go astray.
                    state.guesses = command.options[:2]
                case CallTool():
                    self._call(command)
                case Say():
                    sources = [each.model_dump() for each in command.sources]
                    self._start(self._for("answer").with_notes(answer=command.text, sources=sources))
        for words in reading.unheard:
            self._tell("desk.unheard", words=self._say.quote(words))
        if reading.failed:
            self._give_up(answered=bool(reading.exchange))
        self._settle_known(reading)

    def _answer(self, answer: Answer, *, alone: bool) -> None:
        state, focus, showing = self.state, self._focus, self._turn.showing
        if showing is None and answer == "never_mind" and focus:
            showing = focus.approval_id
        if showing is not None:
            decision = Decision(status="approved" if answer == "yes" else "rejected", by=self._turn.sender)
            state.verdict = Verdict(approval_id=showing, decision=decision)
        elif answer == "never_mind" and self._turn.wants_staff and not (focus and focus.question):
            self._stop_waiting()
        elif alone and state.known.just_invited:
            self._tell("contact.go_ahead" if answer == "yes" else "contact.declined")
        elif focus is None or focus.asking is None or not focus.question:
            self._tell("desk.anything_else" if alone else "")
        elif answer == "yes" and focus.asking == "yes_no":
            state.jobs = without(state.jobs, focus)
            self._start(focus, agreed=self._has_seen(focus))
        elif answer == "yes" or focus.approval_id:
            # It was sent before the question showed, or long after: ask again, and act on nothing.
            self._ask_again(focus)
        else:
            state.jobs = without(state.jobs, focus)
            self._tell("desk.dropped" if alone else "")

    async def _request(self, command: Start) -> None:
        state = self.state
        if (job := self._turn.services.jobs.get(command.intent)) is None or (
            slots := self._checked(job, command)
        ) is None:
            return None
        later = Progress(
            **command.model_dump(exclude={"do", "slots"}),
            slots=slots,
            now=self._turn.local_time,
            exposed=state.work.exposed,
        )
        if self._turn.caller.role == "visitor" and issubclass(job.slots, Contact):
            state.known = state.known.model_copy(update=Contact.of(later).model_dump(exclude_none=True))
        if (earlier := self._spoken_to(job, later, sets=command.do == "set")) is None:
            return self._start(self._after_the_last(later))
        if earlier.asking is None:
            state.jobs = without(state.jobs, earlier)
            followed = job.follow_up and job.follow_up(
                earlier.model_copy(update={"done": [], "call_id": ""}), later
            )
            return self._start(followed or later)
        amended = (
            earlier.with_notes(said=later.text) if earlier.asking == "reply" else job.amend(earlier, later)
        )
        if amended is later:
            return self._start(later)  # The job takes it for a request of its own.
        if command.do == "set" and (
            lead := _changes_nothing(job, earlier, later, amended, command.has_details)
        ):
            return self._ask_again(earlier, lead)
        state.jobs = without(state.jobs, earlier)
        if earlier.approval_id and not await self._end(earlier.approval_id, "replaced"):
            return self._tell("desk.too_late_to_change")
        kind = (
            later.kind
            if later.kind and (later.by_model or (earlier.asking == "text" and command.do == "start"))
            else amended.kind
        )
        update = {"kind": kind, "exposed": earlier.exposed or later.exposed}
        return self._start(
            amended.model_copy(
                update=update | ({} if earlier.asking == "reply" else {"call_id": later.call_id})
            )
        )

    def _checked(self, job: JobType, command: Start) -> dict[str, Any] | None:
        """A chat model's slots, with names turned into ids. None if it has to mend them."""
        if not command.call_id:
            return command.slots
        services, checked = self._turn.services, job.slots.model_construct()
        # A server that replaces ours has rooms of its own.
        rooms = () if "rooms" in services.gate.servers.outside else services.business.rooms
        try:
            for name, value in command.slots.items():
                job.slots.__pydantic_validator__.validate_assignment(
                    checked, name, value, context={"rooms": rooms, "locations": services.business.locations}
                )
        except ValidationError as error:
            mistakes = "; ".join(
                f"{'.'.join(map(str, each['loc']))}: {each['msg']}" for each in error.errors()
            )
            self.state.work = told(self.state.work, command.call_id, mistakes, goes_on=True)
            return None
        return checked.model_dump(mode="json", include=set(command.slots), exclude_none=True)

    def _spoken_to(self, job: JobType, later: Progress, *, sets: bool) -> Progress | None:
        state, focus = self.state, self._focus
        if focus and focus.asking and not (later.by_model or focus.approval_id) and job.corrects:
            # A search that waits for another time still knows the room, when the booking is asked for.
            looks_ahead = job.name in self._turn.services.jobs[focus.intent].hints.kin and job.hints.revises
            if looks_ahead and focus in state.jobs:
                self._focus = focus.model_copy(update={"intent": job.name})
                state.jobs = [*without(state.jobs, focus), self._focus]
        for earlier in [*filter(None, [self._focus]), *reversed(state.jobs)]:
            if earlier.intent != later.intent or earlier not in state.jobs:
                continue
            # A chat model is shown only the jobs that wait, so it gives a follow-up whole.
            if (later.by_model and not earlier.asking) or (
                state.verdict and earlier.approval_id == state.verdict.approval_id
            ):
                continue
            if sets or (earlier.asking in PROPOSALS and job.corrects and job.corrects(earlier, later)):
                return earlier
            # Asking afresh for a job that waits for details gives it those details.
            if earlier.asking == "text" or (
                earlier.asking not in (None, "reply", *PROPOSALS) and later.kind == earlier.kind
            ):
                return earlier
        return None

    async def _drop(self, intent: str, *, alone: bool) -> None:
        state = self.state
        job = next((each for each in reversed(state.jobs) if each.intent == intent and each.asking), None)
        if job is None:
            waits = self._turn.wants_staff and intent == serving(self._turn.services.jobs, "nobody_came")
            return self._stop_waiting() if waits else self._tell("desk.anything_else" if alone else "")
        state.jobs = without(state.jobs, job)
        if job.approval_id and not await self._end(job.approval_id, "withdrawn"):
            return self._tell("desk.too_late_to_change")
        return self._tell("desk.dropped" if alone else "")

    def _call(self, command: CallTool) -> None:
        work = self.state.work
        if command.call in work.proposed:
            self.state.work = told(
                work, command.call_id, "That was decided already. Do not ask again.", goes_on=True
            )
        else:
            job = self._for("tool")
            self._start(
                job.with_notes(call=command.call.model_dump()).model_copy(update={"call_id": command.call_id})
            )

    def _give_up(self, *, answered: bool) -> None:
        state = self.state
        state.work = state.work.model_copy(update={"goes_on": False})
        self._tell("desk.no_answer" if answered else "desk.unfinished")
        if not self._turn.caller.is_staff:
            offer = self._for("pass_on").model_copy(update={"offered_at": self._turn.services.clock()})
            state.draft = offered(state.draft, offer, self._say("desk.offer_staff"))

    def _settle_known(self, reading: Reading) -> None:
        """Once the talk has turned to something else, "it" is no longer the ticket or the question."""
        jobs = [self._turn.services.jobs.get(each.intent) for each in reading.starts]
        stays = all(
            job and ("ticket_id" in job.slots.model_fields or {"chatter", "pass_on"} & set(job.on))
            for job in jobs
        )
        asks_on = all(job and {"answer", "chatter"} & set(job.on) for job in jobs)
        lapsed = [*([] if stays else ["ticket_id"]), *([] if asks_on else ["question"])]
        self.state.known = self.state.known.model_copy(update={"just_invited": False} | dict.fromkeys(lapsed))

    def _after_the_last(self, job: Progress) -> Progress:
        """Tells a job of the one that has just finished, which its words may lean on."""
        last = self._focus
        if last is None or last.asking is not None:
            return job
        return job.with_notes(
            after={"intent": last.intent, "text": last.text, "sentiment": last.slots.get("sentiment")}
        )

    async def _end(self, approval_id: str, status: ApprovalStatus) -> bool:
        """False if it was approved first, and so will be carried out as it stands."""
        turn, decision = self._turn, Decision(status=status, by=self._turn.sender)
        now = turn.services.clock()
        row = await turn.services.database.quick_read(approvals.get, approval_id)
        if row is not None and turn.inherits(row):
            return True
        row = await turn.journal.commit(lambda db: approvals.settle(db, approval_id, decision, turn.id, now))
        return row is None or row.status != "approved"

    def _ask_again(self, job: Progress, lead: str = "") -> None:
        state = self.state
        if job.question:
            words = self._say.sentences(lead and self._say(lead), job.question)
            state.jobs, state.draft = asked(without(state.jobs, job), state.draft, job, words)
        else:
            self._tell("desk.still_with_staff")

    def _stop_waiting(self) -> None:
        self.state.wants_staff = False
        self._tell("handoff.called_off")

    def _for(self, event: Event) -> Progress:
        intent = serving(self._turn.services.jobs, event)
        return Progress(intent=intent, kind=event, text=self.state.work.request, now=self._turn.local_time)

    def _tell(self, phrase: str, **facts: str) -> None:
        self.state.draft = self.state.draft.saying(phrase and self._say(phrase, **facts))

    def _has_seen(self, offer: Progress) -> bool:
        """Whether their yes can be to nothing but this offer, in the last reply."""
        turn, said = self._turn, self.state.messages[-2:-1]
        is_last = any(offer.question in each.text for each in said) and turn.answers is None
        is_in_time = offer.offered_at is not None and offer.offered_at < turn.sent_at
        # What a chat model wrote for it has not been shown to them.
        is_theirs = not (offer.exposed or (offer.by_model and offer.slots))
        return is_last and is_in_time and turn.sender == turn.caller and is_theirs

    def _start(self, job: Progress, *, agreed: bool = False) -> None:
        afresh: Update = {"outcomes": [], "asking": None, "question": "", "approval_id": None}
        passes_on = job.intent == serving(self._turn.services.jobs, "pass_on")
        afresh["agreed"] = agreed and passes_on
        if passes_on and "said_before" not in job.notes:
            said = [each.text for each in self.state.messages[:-1] if each.type == "human"]
            job = job.with_notes(said_before=said[-_MOST_RECALLED:])
        started = job.model_copy(
            update={**afresh, "now": self._turn.local_time, "role": self._turn.caller.role}
        )
        self.state.agenda = [*self.state.agenda, started]


def _changes_nothing(
    job: JobType, earlier: Progress, later: Progress, amended: Progress, has_details: bool
) -> str:
    """The phrase to ask again with, if the words leave the job as it was."""
    if later.by_model:
        is_same = amended.slots == earlier.slots and later.kind in ("", earlier.kind)
        return "desk.nothing_yet" if is_same and earlier.asking == "approval" else ""
    if has_details or earlier.asking in ("text", "choice", "reply"):
        return ""
    if earlier.asking not in PROPOSALS:
        return "desk.still_needed"
    # A figure, as in "order 5521", is a detail to a job that takes any words.
    adds = any(map(str.isdigit, later.text)) and job.corrects and job.corrects(earlier, later)
    return "desk.nothing_yet" if len(later.text) <= _LONGEST_DOUBT and not adds else ""
