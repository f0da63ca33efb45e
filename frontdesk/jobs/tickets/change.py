"""Closes, reopens, assigns, reprioritises and comments on a ticket, once staff confirm it."""

from typing import Any

from pydantic import Field

from frontdesk.domain.calls import Call
from frontdesk.domain.records.customers import Tickets, WholeTicket
from frontdesk.domain.slots import Priority
from frontdesk.jobs.definition import define_job, examples_of
from frontdesk.jobs.job import Ask, Finish, Job, Progress, Steps, UseTool
from frontdesk.jobs.slots import Slots, Unlisted
from frontdesk.jobs.tickets.reading import read_change
from frontdesk.understanding.reader import Hints

_TOOLS = {
    "close": "close_ticket",
    "reopen": "reopen_ticket",
    "assign": "assign_ticket",
    "comment": "comment_on_ticket",
    "priority": "set_ticket_priority",
}
_NEEDS = {"assign": "assignee", "comment": "comment", "priority": "priority_level"}


class TicketChange(Slots, frozen=True):
    ticket_id: int | None = None
    assignee: str | None = Field(None, description='A name, or "me" or "nobody"')
    comment: str | None = Field(None, description="Internal. Also goes with close and reopen.")
    priority_level: Priority | None = None
    choice: Unlisted[int] = None


def _same_change(waiting: Progress, later: Progress) -> bool:
    is_same = (waiting.kind, waiting.slots.get("ticket_id")) == (later.kind, later.slots.get("ticket_id"))
    return is_same and later.kind != "comment" and not later.by_model


@define_job(
    examples=examples_of("change_ticket"),
    slots=TicketChange,
    roles=["staff"],
    writes=True,
    kinds={
        "close": "close it",
        "reopen": "reopen it",
        "assign": "give it to someone",
        "comment": "add a note to it",
        "priority": "change its priority",
    },
    tools=[f"customers.{tool}" for tool in _TOOLS.values()],
    hints=Hints(needs="ticket", kin=["support_request", "give_feedback", "check_status"], read=read_change),
    corrects=_same_change,
)
def change_ticket(job: Job[TicketChange]) -> Steps:
    """Changes one existing ticket, in the one way that kind says."""
    say, kind, slots = job.say, job.progress.kind, _slots(job)
    if kind not in _TOOLS:
        return Finish(say("tickets.ask_change"))
    if slots.ticket_id is None:
        return Ask(say("tickets.ask_ticket_id"), "ticket_id")
    found = yield from job.read(Tickets, "customers.list_tickets", ticket_id=slots.ticket_id)
    if not found.tickets:
        return Finish(say("failures.unknown_ticket", ticket_id=slots.ticket_id), {"ticket_id": None})
    ticket, known = found.tickets[0], {"ticket_id": slots.ticket_id}
    if (needed := _NEEDS.get(kind)) and not getattr(slots, needed):
        settled = job.progress.with_slots(ticket_id=ticket.ticket_id, choice=None)
        return Ask(say(f"tickets.ask_{needed}", ticket_id=ticket.ticket_id), needed, "", settled)
    args = _arguments(job, slots)
    wording = "unassign" if kind == "assign" and args["assignee"] is None else kind
    facts = _facts(job, ticket, args)
    if _is_so_already(kind, ticket, args):
        return Finish(say(f"tickets.already_{wording}", **facts), known)
    call = Call(server="customers", tool=_TOOLS[kind], args=args)
    step = UseTool(call=call, summary=say(f"tickets.{wording}", **facts), known=known)
    changed = yield from job.use(WholeTicket, step)
    # The approver may have edited it.
    wording = kind if changed.assignee or kind != "assign" else "unassign"
    return Finish(say(f"tickets.done_{wording}", **_facts(job, changed, {})), known)


def _slots(job: Job[TicketChange]) -> TicketChange:
    picked = job.picked("tickets", list(map(str, job.known.listed_tickets)))
    return job.slots.model_copy(update={"ticket_id": int(picked)}) if picked else job.slots


def _arguments(job: Job[TicketChange], slots: TicketChange) -> dict[str, Any]:
    kind, args = job.progress.kind, {"ticket_id": slots.ticket_id}
    if kind == "assign":
        return {
            **args,
            "assignee": {"me": job.caller.id, "nobody": None}.get(slots.assignee or "", slots.assignee),
        }
    if kind == "priority":
        return {**args, "priority_level": slots.priority_level}
    return {**args, "comment": slots.comment} if slots.comment else args


def _is_so_already(kind: str, ticket: WholeTicket, args: dict[str, Any]) -> bool:
    if kind in ("close", "reopen"):
        return (ticket.status == "resolved") == (kind == "close")
    return kind != "comment" and getattr(ticket, _NEEDS[kind]) == args[_NEEDS[kind]]


def _facts(job: Job[TicketChange], ticket: WholeTicket, args: dict[str, Any]) -> dict[str, Any]:
    say = job.say
    comment = say.quote(args["comment"], 500) if "comment" in args else ""
    return {
        "ticket_id": ticket.ticket_id,
        "text": say.quote(ticket.issue_description, 80),
        "assignee": args.get("assignee", ticket.assignee),
        "priority": say.word("priorities", args.get("priority_level", ticket.priority_level)),
        "comment": comment,
        "with_comment": comment and say("tickets.with_comment", comment=comment),
    }
