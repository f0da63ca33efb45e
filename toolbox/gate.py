"""The one way to a tool. It checks role and approval itself, whatever path led here."""

import logging
from collections.abc import Iterable
from datetime import datetime
from typing import Any

from mcp.types import CallToolResult, TextContent
from pydantic import BaseModel

from checkpoints import approvals
from checkpoints.records import ApprovalRow, Approver
from database.engine import Database, Unavailable
from domain.business import Business, Policy
from domain.caller import Caller, Role
from domain.calls import REFUSAL_KEY, Call, Envelope, Outcome
from domain.errors import Forbidden, Invalid, Missing, Refusal, SetupError
from toolbox.connection import Connection
from toolbox.rules import RULES, UNLISTED, WHOSE_RECORD

log = logging.getLogger(__name__)


class ToolListing(BaseModel):
    server: str
    tool: str
    description: str
    input_schema: dict[str, Any]
    read_only: bool
    roles: tuple[Role, ...]
    policy: Policy


class Gate:
    def __init__(self, connections: Iterable[Connection], business: Business, database: Database) -> None:
        self._connections = {each.name: each for each in connections}
        self._database = database
        self.tools = {
            f"{connection.name}.{name}": ToolListing(
                server=connection.name,
                tool=name,
                description=tool.description,
                input_schema=tool.args_schema if isinstance(tool.args_schema, dict) else {},
                read_only=bool((tool.metadata or {}).get("readOnlyHint")),
                roles=(rule := RULES.get(f"{connection.name}.{name}", UNLISTED)).roles,
                policy=business.policies.get(connection.name, {}).get(name, rule.policy),
            )
            for connection in self._connections.values()
            for name, tool in connection.tools.items()
        }
        named = [f"{server}.{tool}" for server, tools in business.policies.items() for tool in tools]
        if unknown := next((name for name in named if name not in self.tools), None):
            raise SetupError(
                f'frontdesk.toml: policies names "{unknown}", which is no tool. '
                f"The tools are {', '.join(self.tools)}."
            )

    def approver(self, call: Call, caller: Caller) -> Approver | None:
        """Whose approval the call needs. Refuses one that the caller may not make at all."""
        listing = self.tools.get(call.name)
        if listing is None:
            raise Missing(f'There is no tool "{call.name}".', "unknown_tool")
        if caller.role not in listing.roles:
            raise Forbidden(f"A {caller.role} may not use {call.name}.")
        if listing.policy == "never":
            raise Forbidden(f"The owner has switched {call.name} off.", "switched_off")
        return None if listing.policy == "none" else listing.policy

    def writes(self, call: Call) -> bool:
        return call.name in self.tools and not self.tools[call.name].read_only

    async def call(self, call: Call, caller: Caller, key: str | None = None) -> Outcome:
        """Runs a call that needs no approval."""
        try:
            if self.approver(call, caller) is not None:
                raise Forbidden(f"{call.name} needs approval.", "unapproved")
        except Refusal as refusal:
            return refused(call, refusal)
        return await self._send(call, Envelope(caller=caller, key=key))

    async def rehearse(self, call: Call, caller: Caller) -> Outcome:
        """Checks a call in full and keeps nothing, so that nobody is asked to approve what must fail."""
        try:
            self.approver(call, caller)
        except Refusal as refusal:
            return refused(call, refusal)
        return await self._send(call, Envelope(caller=caller, rehearsal=True))

    async def check_edit(self, approval: ApprovalRow, edits: dict[str, Any]) -> None:
        for name in WHOSE_RECORD:
            if name in edits and edits[name] != approval.args.get(name):
                raise Invalid(f"An edit cannot change {name}. Reject this, and ask again.", "other_record")
        edited = approval.model_copy(update={"edits": edits}).call
        outcome = await self.rehearse(edited, Caller.from_key(approval.requester))
        # A clash with someone else is no fault in the edit: the job answers it with another proposal.
        if outcome.status != "done" and outcome.result.get("kind") != "Conflict":
            raise Invalid(outcome.result["error"], outcome.code)

    async def carry_out(self, approval_id: str) -> Outcome:
        """Runs what the row allows, as its requester. The row's id is the key, so it happens once."""
        approval = await self._database.read(approvals.get, approval_id)
        if approval is None:
            raise Missing("There is no such approval.", "unknown_approval")
        call, requester = approval.call, Caller.from_key(approval.requester)
        try:
            if approval.status != "approved" or approval.decided_by is None:
                raise Forbidden(f"{call.name} was not approved.", "unapproved")
            # The owner may have tightened the policy while this waited.
            if (
                self.approver(call, requester) == "staff"
                and not Caller.from_key(approval.decided_by).is_staff
            ):
                raise Forbidden(f"{call.name} now needs staff's approval.", "unapproved")
        except Refusal as refusal:
            return refused(call, refusal)
        return await self._send(call, Envelope(caller=requester, key=approval.id))

    async def direct(self, call: Call, staff: Caller, key: str, now: datetime) -> Outcome:
        """A write that staff make outside any conversation. It is its own approval, and is audited."""
        try:
            if not staff.is_staff:
                raise Forbidden("Only staff may call a tool directly.")
            self.approver(call, staff)
        except Refusal as refusal:
            return refused(call, refusal)
        await self._database.write(approvals.audit_direct, call, staff, key, now)
        return await self._send(call, Envelope(caller=staff, key=key))

    async def _send(self, call: Call, envelope: Envelope) -> Outcome:
        answer = await self._connections[call.server].call(call.tool, call.args, envelope)
        log.debug(
            "%s%s: %s",
            call.name,
            " (rehearsal)" * envelope.rehearsal,
            "refused" if answer.isError else "done",
        )
        if not answer.isError:
            return Outcome.of(call, "done", answer.structuredContent or {"text": _text(answer)})
        cause = (answer.meta or {}).get(REFUSAL_KEY, {"code": "fault"})
        if cause["code"] == "unavailable":
            # The write may have landed. Only sending the same key again can tell.
            raise Unavailable(_text(answer))
        return Outcome.of(call, "failed", {"error": _text(answer), **cause})


def refused(call: Call, refusal: Refusal) -> Outcome:
    cause = {"error": str(refusal), "code": refusal.code, "kind": type(refusal).__name__}
    return Outcome.of(call, "failed", cause)


def _text(answer: CallToolResult) -> str:
    return "\n".join(block.text for block in answer.content if isinstance(block, TextContent))
