"""Turns a reading into the turn's agenda: new jobs, answers to open ones, and corrections."""

from frontdesk.checkpoints import approvals
from frontdesk.checkpoints.records import Decision
from frontdesk.domain.slots import Slots
from frontdesk.jobs import contact
from frontdesk.jobs.continuation import continued
from frontdesk.jobs.job import Known, Progress
from frontdesk.nodes.open_jobs import asked, in_focus, without
from frontdesk.nodes.reaching import just_invited, with_contact
from frontdesk.nodes.state import State, Update, Verdict
from frontdesk.nodes.turn import Turn, phrasebook
from frontdesk.understanding.reader import Answer, Reading, Request
from frontdesk.understanding.slots.tickets import CHANGES

_PROPOSALS = ("approval", "yes_no")
_LONGEST_DOUBT = 30
"""So few words with no detail in them, such as "let me think", change nothing in a proposal."""
_DETAILS = (
    "start",
    "end",
    "people",
    "location",
    "contact",
    "customer_id",
    "field",
    "name",
    "email",
    "phone",
    "ticket_id",
    "assignee",
    "priority_level",
)


async def extract(state: State, turn: Turn) -> Update:
    assert state.reading is not None
    reading, agenda = with_contact(state.reading, state, turn), _Agenda(state, turn)
    if reading.answer == "yes" and state.guesses and not (reading.requests or turn.showing):
        return {"guesses": state.guesses}  # A yes picks neither, so they are offered again.
    # "No, at 4" is a correction. A yes never is: it must leave the proposal exactly as it stands.
    if reading.answer and not any(request.continues for request in reading.requests):
        agenda.take_answer(reading.answer, alone=not reading.requests)
    for request in reading.requests:
        await agenda.take_request(request.model_copy(update={"slots": _checked(request.slots, turn)}))
    say = phrasebook(state.language)
    for words in reading.unheard:
        agenda.draft = agenda.draft.saying(say("desk.unheard", words=say.quote(words)))
    return {
        "agenda": agenda.items,
        "jobs": agenda.jobs,
        "verdict": agenda.verdict,
        "draft": agenda.draft,
        "known": _moved_on(_introduced(state.known, reading, turn), reading),
        "guesses": [] if reading.requests or reading.answer or _has_asked(state) else reading.guesses[:2],
    }


class _Agenda:
    def __init__(self, state: State, turn: Turn) -> None:
        self.items: list[Progress] = []
        self.jobs, self.draft = state.jobs, state.draft
        self.verdict: Verdict | None = None
        self._turn, self._say = turn, phrasebook(state.language)
        self._focus = None if state.guesses else in_focus(state.jobs)
        self._just_invited = just_invited(state)

    def take_answer(self, answer: Answer, *, alone: bool) -> None:
        focus, showing = self._focus, self._turn.showing
        if showing is None and answer == "never_mind" and focus:
            showing = focus.approval_id
        if showing is not None:
            decision = Decision(status="approved" if answer == "yes" else "rejected", by=self._turn.sender)
            self.verdict = Verdict(approval_id=showing, decision=decision)
        elif alone and self._just_invited:
            self._take_answer_to_invitation(answer)
        elif focus is None or focus.asking is None or not focus.question:
            self.draft = self.draft.saying(self._say("desk.anything_else") if alone else "")
        elif answer == "yes" and focus.asking == "yes_no":
            self.jobs = without(self.jobs, focus)
            self._start(focus)
        elif answer == "yes" or focus.approval_id:
            # It was sent before the question showed, or long after: ask again, and act on nothing.
            self._ask_again(focus)
        else:
            self.jobs = without(self.jobs, focus)
            self.draft = self.draft.saying(self._say("desk.dropped") if alone else "")

    async def take_request(self, request: Request) -> None:
        fresh = Progress(**request.model_dump(exclude={"continues"}), now=self._turn.local_time)
        earlier = None if request.kind == contact.KIND else self._spoken_to(request)
        if earlier is None:
            return self._start(self._after_the_last(fresh))
        if request.continues and not request.has_details:
            if earlier.asking in _DETAILS:
                return self._ask_again(earlier, "desk.still_needed")
            if earlier.asking in _PROPOSALS and self._is_doubt(earlier, request):
                return self._ask_again(earlier, "desk.nothing_yet")
        self.jobs = without(self.jobs, earlier)
        if earlier.asking is None:
            follow_up = self._turn.services.jobs[earlier.intent].follow_up
            return self._start((follow_up and follow_up(earlier, request)) or fresh)
        if earlier.approval_id and not await self._replace(earlier.approval_id):
            self.draft = self.draft.saying(self._say("desk.too_late_to_change"))
            return None
        if earlier.asking == "text" and not request.continues and request.kind:
            return self._start(continued(earlier, request).turned_to(request.intent, request.kind))
        return self._start(continued(earlier, request))

    def _take_answer_to_invitation(self, answer: Answer) -> None:
        self.draft = self.draft.saying(
            self._say("contact.go_ahead" if answer == "yes" else "contact.declined")
        )

    def _is_doubt(self, proposal: Progress, request: Request) -> bool:
        """A figure, as in "order 5521", is a detail to a job that takes any words."""
        corrects = self._turn.services.jobs[proposal.intent].corrects
        adds = any(map(str.isdigit, request.text)) and corrects and corrects(proposal, request)
        return len(request.text) <= _LONGEST_DOUBT and not adds

    def _after_the_last(self, job: Progress) -> Progress:
        """Tells a job of the one that has just finished, which its words may lean on."""
        last = self._focus
        if last is None or last.asking is not None:
            return job
        return job.with_notes(
            after={"intent": last.intent, "text": last.text, "sentiment": last.slots.sentiment}
        )

    def _spoken_to(self, request: Request) -> Progress | None:
        corrects = self._turn.services.jobs[request.intent].corrects
        for job in [*filter(None, [self._focus]), *reversed(self.jobs)]:
            if job.intent != request.intent or job not in self.jobs:
                continue
            if self.verdict and job.approval_id == self.verdict.approval_id:
                continue
            if request.continues or (job.asking in _PROPOSALS and corrects and corrects(job, request)):
                return job
            # Asking afresh for a job that waits for details gives it those details.
            if request.kind in CHANGES and request.slots.ticket_id:
                continue
            if job.asking == "text" or (job.asking not in (None, *_PROPOSALS) and request.kind == job.kind):
                return job
        return None

    async def _replace(self, approval_id: str) -> bool:
        """False if it was approved first, and so will be carried out as it stands."""
        turn, decision = self._turn, Decision(status="replaced", by=self._turn.sender)
        now = turn.services.clock()
        row = await turn.journal.commit(lambda db: approvals.settle(db, approval_id, decision, turn.id, now))
        return row is None or row.status != "approved"

    def _ask_again(self, job: Progress, lead: str = "") -> None:
        if job.question:
            self.jobs = without(self.jobs, job)
            words = self._say.sentences(lead and self._say(lead), job.question)
            self.jobs, self.draft = asked(self.jobs, self.draft, job, words)
        else:
            self.draft = self.draft.saying(self._say("desk.still_with_staff"))

    def _start(self, job: Progress) -> None:
        afresh: Update = {"outcomes": [], "asking": None, "question": "", "approval_id": None}
        self.items.append(
            job.model_copy(update={**afresh, "now": self._turn.local_time, "role": self._turn.caller.role})
        )


def _has_asked(state: State) -> bool:
    """Guesses would be a second question, and the answer to the first would then go astray."""
    job = in_focus(state.jobs)
    return bool(job and job.question and job.reminders)


def _checked(slots: Slots, turn: Turn) -> Slots:
    unknown = slots.location and turn.services.business.location(slots.location) is None
    return slots.model_copy(update={"location": None}) if unknown else slots


def _introduced(known: Known, reading: Reading, turn: Turn) -> Known:
    """A visitor need say who they are only once. Staff, and look-ups, name other people."""
    if turn.caller.role != "visitor" or any(each.intent == "customer_lookup" for each in reading.requests):
        return known
    details = {"customer_name", "email", "phone"}
    return known.model_copy(update=reading.slots.model_dump(include=details, exclude_none=True))


def _moved_on(known: Known, reading: Reading) -> Known:
    """Once the talk has turned to something else, "it" is no longer the ticket."""
    stays = all(
        each.intent in ("check_status", "support_request", "small_talk") or each.kind == "tickets"
        for each in reading.requests
    )
    return known if stays else known.model_copy(update={"ticket_id": None})
