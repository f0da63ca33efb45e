"""Merges two tickets on one matter, once staff confirm it."""

import re

from frontdesk.domain.calls import call_to
from frontdesk.domain.records.customers import Tickets, WholeTicket
from frontdesk.jobs.definition import define_job, examples_of
from frontdesk.jobs.job import Ask, Finish, Job, Progress, Steps, UseTool
from frontdesk.jobs.patterns import found
from frontdesk.jobs.slots import Slots
from frontdesk.understanding.reader import Hints

_NUMBER = re.compile(r"(?<!\d)[1-9]\d{0,8}(?!\d)", re.ASCII)


class Pair(Slots, frozen=True):
    ticket_id: int | None = None
    into_ticket_id: int | None = None


def _amended(earlier: Progress, later: Progress) -> Progress:
    if later.by_model:
        return earlier.with_slots(**later.slots)
    is_whole = len(_NUMBER.findall(later.text)) > 1
    return earlier.model_copy(update={"text": later.text if is_whole else f"{earlier.text} {later.text}"})


@define_job(
    examples=examples_of("merge_tickets"),
    slots=Pair,
    roles=["staff"],
    writes=True,
    fixed=["into_ticket_id"],
    tools=["customers.merge_tickets"],
    hints=Hints(needs="ticket"),
    amend=_amended,
)
def merge_tickets(job: Job[Pair]) -> Steps:
    """Merges a ticket into another on the same matter."""
    say, numbers, texts = job.say, _numbers(job), []
    if len(numbers) != 2:
        return Ask(say("tickets.ask_pair"), "text")
    for number in numbers:
        listed = yield from job.read(Tickets, "customers.list_tickets", ticket_id=number)
        if not listed.tickets:
            return Finish(say("failures.unknown_ticket", ticket_id=number))
        ticket = listed.tickets[0]
        whose = say("tickets.whose", name=ticket.customer_name) if ticket.customer_name else ""
        texts.append(say.quote(ticket.issue_description, 80) + whose)
    pair = {"ticket_id": numbers[0], "into_ticket_id": numbers[1]}
    summary = say("tickets.merge", text=texts[0], into_text=texts[1], **pair)
    yield from job.use(WholeTicket, UseTool(call=call_to("customers.merge_tickets", **pair), summary=summary))
    return Finish(say("tickets.done_merge", **pair), {"ticket_id": numbers[1]})


def _numbers(job: Job[Pair]) -> list[int]:
    """The one that goes, and the one that stays: the older, unless they say otherwise."""
    if job.progress.by_model:
        return [each for each in (job.slots.ticket_id, job.slots.into_ticket_id) if each]
    text = job.progress.text
    numbers = list(map(int, _NUMBER.findall(text)))
    if len(numbers) == 1 and job.known.ticket_id not in (None, *numbers):
        text = f"{job.known.ticket_id} {text}"
        numbers = list(map(int, _NUMBER.findall(text)))
    if not found("merge_direction", text):
        return sorted(set(numbers), reverse=True)
    # The order comes last in "7 and 8 are the same, merge 8 into 7".
    return numbers[-2:] if len(set(numbers)) == 2 else numbers
