"""Hands a run to the desk, as a decision, a message, both or neither, and streams what comes of it."""

from collections.abc import AsyncIterator
from contextlib import aclosing, suppress
from typing import Any

import sqlalchemy as sa
from ag_ui import core
from fastapi import Request, Response
from sse_starlette import ServerSentEvent

from frontdesk.api import streams
from frontdesk.api.ag_ui.events import ANSWER, Events, interrupt_of
from frontdesk.api.context import Service
from frontdesk.api.problems import problem
from frontdesk.checkpoints import approvals, threads
from frontdesk.checkpoints.records import Approval, ApprovalRow, Message, Receipt
from frontdesk.database.faults import Unavailable
from frontdesk.database.write_keys import fingerprint
from frontdesk.domain.caller import Caller
from frontdesk.domain.errors import Conflict, Invalid, Missing, Refusal
from frontdesk.domain.text import json_line
from frontdesk.graph.desk import Desk
from frontdesk.nodes.interrupts import Resume, parse_resume
from frontdesk.protocols.strict_json import checked, parsed


async def answer(request: Request, caller: Caller, service: Service) -> Response:
    try:
        body = parsed(await request.body())
    except ValueError as error:
        return problem(400, f"The body is not valid JSON: {error}.", "malformed_json")
    if not isinstance(body, dict):
        raise Invalid("Send a JSON object with threadId, runId and messages.")
    run = _Run(service.desk, caller, checked(core.RunAgentInput, body))
    if run.text is not None:
        service.rate_limit.count(request.client.host if request.client else "")
    await run.start(service.credentials.network(caller, request.client))
    return streams.respond(
        ServerSentEvent(json_line(event.model_dump(mode="json", by_alias=True)), sep="\n")
        async for event in run.events()
    )


class _Run:
    def __init__(self, desk: Desk, caller: Caller, asked: core.RunAgentInput) -> None:
        self._desk, self._caller, self._asked, self._thread_id = desk, caller, asked, asked.thread_id
        self._database = desk.services.database
        self._transcript: list[Message] = []
        self._receipts: list[Receipt] = []
        self._answered: Approval | None = None
        self._refusal: Refusal | None = None
        text = _new_text(asked.messages)
        self.text = None if text is None else desk.checked(text)

    async def start(self, network: str | None) -> None:
        """Its turns are stored before the stream begins, so they run even if the client leaves."""
        desk, asked, location = self._desk, self._asked, _location(self._asked.forwarded_props)
        desk.services.business.check_location(location)
        if self.text is not None and not asked.resume:
            now = desk.services.clock()
            await self._database.write(threads.ensure_chosen, self._caller, self._thread_id, now)
        try:
            self._transcript = (await desk.thread(self._caller, self._thread_id)).messages
        except Missing:
            # A front end names its thread, and asks what it holds, before anything is said.
            if self.text is not None or asked.resume:
                raise
        try:
            await self._resume(asked.resume or [])
        except Refusal as refusal:
            self._refusal = refusal
            return
        if self.text is not None:
            key = fingerprint(self._thread_id, asked.messages[-1].id, self.text)
            said = await desk.say(self._caller, self.text, self._thread_id, key, location, network=network)
            self._receipts.append(said)

    async def _resume(self, entries: list[core.ResumeEntry]) -> None:
        if len(entries) > 1:
            raise Invalid("Resume one interrupt in a run.", "bad_decision")
        for entry in entries:
            where = self._caller, self._thread_id, entry.interrupt_id
            self._answered = approval = await self._database.read(approvals.find, *where)
            if entry.status == "resolved":
                self._receipts.append(await self._desk.decide(*where, *_decision(entry.payload, approval)))
            elif self.text is None:
                # A client must cancel even one that has expired or was decided elsewhere, or it cannot go on.
                with suppress(Conflict):
                    self._receipts.append(await self._desk.decide(*where, "reject"))

    async def events(self) -> AsyncIterator[core.BaseEvent]:
        ids = {"thread_id": self._thread_id, "run_id": self._asked.run_id}
        yield core.RunStartedEvent(**ids, protocol_version=core.PROTOCOL_VERSION)
        try:
            if self._refusal is not None:
                raise self._refusal
            async for event in self._work():
                yield event
        except Refusal as refusal:
            yield core.RunErrorEvent(message=str(refusal), code=refusal.code)
        except Unavailable as trouble:
            yield core.RunErrorEvent(message=trouble.public, code="unavailable")

    async def _work(self) -> AsyncIterator[core.BaseEvent]:
        feed, result = self._desk.feed, None
        write = Events(self._asked.messages, self._answered)
        for event in write.missed(self._transcript, {each.turn_id for each in self._receipts}):
            yield event
        for receipt in self._receipts:
            async with aclosing(feed.of_turn(receipt)) as news:
                async for happened in news:
                    for event in write.of(happened, receipt.turn_id):
                        yield event
            result = await feed.result(receipt)
            if result.error == "fault":
                yield core.RunErrorEvent(message=result.reply, code=result.error)
                return
            for event in write.text(result.turn_id, result.reply):
                yield event
        answered, showing = await self._database.read(self._approvals)
        for event in [*write.ended(answered), *write.proposed(showing)]:
            yield event
        outcome: Any = core.RunFinishedSuccessOutcome()
        if showing is not None:
            outcome = core.RunFinishedInterruptOutcome(interrupts=[interrupt_of(showing)])
        elif result and result.error:
            outcome = core.RunFinishedCancelledOutcome()
        yield core.RunFinishedEvent(
            thread_id=self._thread_id, run_id=self._asked.run_id, outcome=outcome, result=result
        )

    def _approvals(self, connection: sa.Connection) -> tuple[ApprovalRow | None, ApprovalRow | None]:
        """The one that the run answered, as it now stands, and the one that is put to the caller.

        An interrupt stops a client until it is answered, so one that only staff can answer is left out.
        """
        if not (self._transcript or self._receipts):
            return None, None
        thread = threads.find(connection, self._caller, self._thread_id)
        showing = approvals.get(connection, thread.showing or "")
        is_theirs = showing and showing.may_be_decided_by(threads.acting_as(self._caller, thread.id))
        return (
            approvals.get(connection, self._answered.id) if self._answered else None,
            showing if showing and is_theirs and showing.waits(self._desk.services.clock()) else None,
        )


def _new_text(messages: list[core.Message]) -> str | None:
    """A client sends its whole history. The desk keeps its own, and trusts no other."""
    if not messages or not isinstance(last := messages[-1], core.UserMessage):
        return None
    if isinstance(last.content, str):
        return last.content
    texts = [part.text for part in last.content if part.type == "text"]
    if len(texts) < len(last.content):
        raise Invalid("The desk reads only text. Send the message without its attachment.", "not_text")
    return "\n".join(texts)


def _location(props: Any) -> str | None:
    location = props.get("location") if isinstance(props, dict) else None
    return None if location is None else str(location)


def _decision(payload: Any, approval: Approval) -> Resume:
    match payload:
        case {"approved": False}:
            payload = {"type": "reject", "message": payload.get("reason")}
        case {"approved": True, "editedArgs": dict() as args}:
            payload = {"type": "edit", "edited_action": {"name": approval.tool, "args": args}}
        case {"approved": True} if payload.get("editedArgs") is None and payload.keys() <= ANSWER.keys():
            payload = {"type": "approve"}
        case _:
            how = '{"approved": true} or {"approved": false}, with any edit as an object in "editedArgs"'
            raise Invalid(f"That is not a decision. The payload is {how}.", "bad_decision")
    return parse_resume(payload, approval)
