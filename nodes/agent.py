"""Asks the chat model, with what a good receptionist would know, and keeps what it is to be told next."""

from functools import partial
from typing import Any, Literal

from frontdesk.domain.calls import call_to
from frontdesk.domain.records.documents import Source
from frontdesk.jobs.job import Progress
from frontdesk.nodes.open_jobs import in_focus
from frontdesk.nodes.state import State, Work
from frontdesk.nodes.turn import Turn
from frontdesk.understanding.chat.prompt import PAGE, Briefing, as_json
from frontdesk.understanding.chat.tools import Tool
from frontdesk.understanding.messages import Message
from frontdesk.understanding.reader import Reading, Situation, serving

_MOST_RECORDS = 8
_MOST_PASSAGES = 4
_LONGEST_TEXT = 300
_THE_DESKS_OWN = ("customers.account_for_email", "feedback.open_follow_up", "rooms.find_linked_booking")
"""Tools that only sign-in, links and workflows have a use for."""
_ROLES = {
    "visitor": "a visitor, not signed in. Only what they did in this chat or browser can be seen or changed.",
    "customer": "a signed-in customer",
    "staff": "a member of staff, who may ask about anyone and act for them",
}


def situation_of(state: State, turn: Turn) -> Situation:
    job = None if state.guesses or state.model_asked else in_focus(state.jobs)
    earlier = state.messages[:-1] if state.messages and state.messages[-1].type == "human" else state.messages
    history: list[tuple[Literal["user", "assistant"], str]] = [
        ("user" if message.type == "human" else "assistant", turn.services.secrets.hide(message.text))
        for message in earlier
    ]
    return Situation(
        now=turn.local_time,
        business=turn.services.business,
        role=turn.caller.role,
        language=state.language,
        job=job.intent if job else None,
        asking="choice" if state.guesses else job.asking if job else None,
        kind=job.kind if job else "",
        question=job.question if job else "",
        history=history,
        known=state.known,
        options=state.guesses,
        intents=turn.services.jobs,
        look_up=partial(_look_up, turn),
    )


async def ask_model(state: State, turn: Turn) -> Reading:
    services, work = turn.services, state.work
    assert services.agent is not None
    if not turn.looked_up:
        await services.gate.servers.refresh()
        turn.looked_up.update(await _records(state, turn))
    records = dict(turn.looked_up)
    found = [
        each
        for outcome in state.tool_calls
        if outcome.server == "docs"
        for each in outcome.result.get("passages") or outcome.result.get("nearest", [outcome.result])
    ]
    passages = [*state.cited, *_sources(records.pop("passages"))]
    passages = list({each.text: each for each in passages}.values())
    facts = {
        "The person is": _ROLES[turn.caller.role] + (f" ({turn.caller.id})" if turn.caller.is_staff else ""),
        "They have given": state.known.model_dump(
            include={"customer_name", "email", "phone"}, exclude_none=True
        ),
        "They are at": turn.location,
        **records,
        "Staff have just written to them, and will get this message": turn.answers and turn.answers.content,
        "Open requests": [_open(each) for each in state.jobs if each.asking],
        "They wait for staff to join, through": turn.wants_staff and serving(services.jobs, "nobody_came"),
        "Passages that may help": [each.model_dump() for each in passages],
    }
    briefing = Briefing(
        tokens=services.business.limits.model_tokens - state.usage.total,
        facts=facts,
        passages=[*passages, *_sources(found)],
        tools=[
            Tool(
                each.server, each.tool, each.description, each.input_schema, each.read_only, each.third_party
            )
            for each in services.gate.offered_to(turn.caller)
            if each.name not in _THE_DESKS_OWN
        ],
        exchange=work.exchange,
        results=work.results,
        changed=any(each.status == "done" and services.gate.writes(each) for each in state.tool_calls),
    )
    return await services.agent.read(work.request, situation_of(state, turn), briefing)


def told(work: Work, call_id: str, result: str, *, goes_on: bool = False) -> Work:
    """With the result of one of the model's calls."""
    if not any(call.id == call_id for each in work.exchange for call in each.tool_calls):
        return work
    exchange = [*work.exchange, Message(role="tool", tool_call_id=call_id, content=result)]
    return work.model_copy(update={"exchange": exchange, "goes_on": work.goes_on or goes_on})


def paused(work: Work, job: Progress) -> Progress:
    """The job with the model's work so far, which goes on in another turn once a person has answered."""
    made = {
        call.id: f"{call.name} {as_json(call.args)}" for each in work.exchange for call in each.tool_calls
    }
    steps = [
        f"{made[each.tool_call_id]} gave: {each.content[:PAGE]}"
        if each.tool_call_id in made
        else each.content
        for each in work.exchange
        if each.role != "assistant"
    ]
    return job.with_notes(earlier=steps, proposed=[each.model_dump() for each in work.proposed])


def resumed(job: Progress, result: str) -> Work:
    steps = [*job.notes.get("earlier", []), f"{as_json(job.notes['call'])} gave: {result[:PAGE]}"]
    exchange = [Message(role="user", content=each) for each in steps]
    exchange.append(
        Message(
            role="user",
            content="Those were your calls so far. The desk has told the person of any change. Go on.",
        )
    )
    return Work(
        request=job.text,
        exchange=exchange,
        results=steps,
        proposed=job.notes.get("proposed", []),
        goes_on=True,
        exposed=True,
    )


async def _records(state: State, turn: Turn) -> dict[str, Any]:
    """Staff's would be everyone's, so they look those up as they need them."""
    caller, records = turn.caller, dict[str, Any](passages=[])
    if turn.services.documents_are_ready():
        # It saves a call to the model for most questions.
        search = {"query": state.work.request, "max_results": _MOST_PASSAGES}
        records["passages"] = await _read(turn, "docs.search_docs", "passages", **search)
    if caller.id == turn.thread_id and len(state.messages) <= 1:
        return records  # A visitor with no token has nothing yet.
    memories = await _read(turn, "notes.list_memories", "memories")
    records["They asked you to remember"] = _brief(memories, "memory_id", "fact")
    if caller.is_staff:
        return records
    if caller.customer_id is not None:
        account = await _read(turn, "customers.fetch_customer", None, customer_id=caller.customer_id)
        records["Their account"] = _brief(account, "customer_id", "name", "email", "phone", "account_status")
    bookings = await _read(turn, "rooms.list_bookings", "bookings", max_results=_MOST_RECORDS)
    tickets = await _read(turn, "customers.list_tickets", "tickets", status="open", max_results=_MOST_RECORDS)
    return records | {
        "Their bookings": _brief(
            bookings, "booking_id", "room_id", "start_time", "end_time", "status", "price"
        ),
        "Their open tickets": _brief(
            tickets, "ticket_id", "issue_description", "status", "priority_level", "created_at"
        ),
    }


async def _look_up(turn: Turn, tool: str, /, **args: Any) -> dict[str, Any]:
    """Only from a built-in server: every message would otherwise wait on a stranger's."""
    call, gate = call_to(tool, **args), turn.services.gate
    if call.server not in gate.servers.built_in:
        return {}
    outcome = await gate.call(call, turn.caller)
    return outcome.result if outcome.status == "done" else {}


async def _read(turn: Turn, tool: str, listed_as: str | None, **args: Any) -> list[dict[str, Any]]:
    result = await _look_up(turn, tool, **args)
    return result.get(listed_as, []) if listed_as else [result] if result else []


def _brief(records: list[dict[str, Any]], *names: str) -> list[dict[str, Any]]:
    return [
        {
            name: value[:_LONGEST_TEXT] if isinstance(value, str) else value
            for name in names
            if (value := each.get(name))
        }
        for each in records
    ]


def _sources(passages: list[dict[str, Any]]) -> list[Source]:
    return [
        Source(file=each["file"], text="\n".join([*each.get("headings", [])[-1:], each["text"]]))
        for each in passages
        if isinstance(each, dict) and {"file", "text"} <= each.keys()
    ]


def _open(job: Progress) -> dict[str, Any]:
    waits = job.question or "staff's approval"
    return {
        "job": job.intent,
        **({"kind": job.kind} if job.kind else {}),
        **_as_given(job.slots),
        "waits_for": waits,
    }


def _as_given(slots: Any) -> Any:
    """In the shape in which the model writes them."""
    if not isinstance(slots, dict):
        return slots
    if "hour" in slots:
        return f"{slots['hour']:02}:{slots.get('minute', 0):02}"
    return {name: _as_given(value) for name, value in slots.items() if value}
