"""The one way to a tool. It checks role and approval itself, whatever path led here."""

import logging
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from frontdesk.checkpoints import approvals, outside_writes
from frontdesk.checkpoints.records import ApprovalRow, Approver
from frontdesk.database.engine import Database
from frontdesk.domain.business import Trust
from frontdesk.domain.caller import Caller
from frontdesk.domain.calls import Call, Envelope, Outcome, call_to
from frontdesk.domain.errors import Forbidden, Invalid, Missing, Refusal, field_facts
from frontdesk.domain.spans import timed
from frontdesk.toolbox.exposure import Exposure, names_an_address
from frontdesk.toolbox.listing import ToolListing
from frontdesk.toolbox.outside_calls import OutsideCalls
from frontdesk.toolbox.results import from_built_in, refused
from frontdesk.toolbox.rules import WHOSE_RECORD
from frontdesk.toolbox.servers import Servers

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Gate:
    servers: Servers
    outside_calls: OutsideCalls
    database: Database

    def approver(self, call: Call, caller: Caller, exposure: Exposure | None = None) -> Approver | None:
        """Whose approval the call needs. Refuses one that the caller may not make at all.

        `exposure` is given when a model chose the call.
        """
        listing = self.servers.listing(call.server, call.tool)
        if caller.role not in listing.roles:
            raise Forbidden(f"A {caller.role} may not use {call.name}.")
        if listing.policy == "never":
            raise Forbidden(f"The owner has switched {call.name} off.", "switched_off")
        named = None if caller.is_staff or listing.third_party else call.args.get("customer_id")
        if named not in (None, caller.customer_id):
            raise Forbidden("That is not your account.")
        if listing.policy != "none":
            return listing.policy
        if exposure is not None and _needs_a_second_look(listing, call, exposure):
            return "staff" if listing.third_party else "requester"
        return None

    def offered_to(self, caller: Caller) -> list[ToolListing]:
        return [
            each for each in self.servers.listings() if caller.role in each.roles and each.policy != "never"
        ]

    def writes(self, call: Call) -> bool:
        try:
            return not self.servers.listing(call.server, call.tool).read_only
        except Refusal:
            return True

    async def fitted(self, call: Call) -> Call:
        """Connects the call's server, and drops the optional arguments that a replacement does not take."""
        await self.servers.refresh(call.server)
        ours = self.servers.replaced.get(call.server, {}).get(call.tool)
        if ours is None or (theirs := self.servers.outside[call.server].definitions.get(call.tool)) is None:
            return call
        unknown = set(ours.parameters) - set(theirs.parameters)
        return call.model_copy(
            update={"args": {name: arg for name, arg in call.args.items() if name not in unknown}}
        )

    async def call(
        self,
        call: Call,
        caller: Caller,
        key: str | None = None,
        exposure: Exposure | None = None,
        thread_id: str | None = None,
    ) -> Outcome:
        """Runs a call that needs no approval."""
        if key is not None and (earlier := await self._sent_before(call, key)):
            return earlier
        try:
            if self.approver(call, caller, exposure) is not None or (key is None and self.writes(call)):
                raise Forbidden(f"{call.name} needs approval.", "unapproved")
        except Refusal as refusal:
            return refused(call, refusal)
        return await self._send(call, Envelope(caller=caller, key=key, thread_id=thread_id))

    async def rehearse(self, call: Call, caller: Caller) -> Outcome:
        """Checks a call and keeps nothing, so that nobody is asked to approve what must fail."""
        try:
            self.approver(call, caller)
        except Refusal as refusal:
            return refused(call, refusal)
        return await self._send(call, Envelope(caller=caller, rehearsal=True))

    async def check_edit(self, approval: ApprovalRow, edits: dict[str, Any]) -> Outcome:
        """Its rehearsal. An edit that would fail is refused, and the approval goes on waiting."""
        for name in (*WHOSE_RECORD, *approval.fixed):
            if name in edits and edits[name] != approval.args.get(name):
                raise Invalid(f"An edit cannot change {name}. Reject this, and ask again.", "other_record")
        await self.servers.refresh(approval.server)
        edited = approval.model_copy(update={"edits": edits}).call
        outcome = await self.rehearse(edited, Caller.from_key(approval.requester))
        if outcome.status != "done":
            raise Invalid(outcome.result["error"], outcome.code, **field_facts(outcome.result))
        return outcome

    async def carry_out(self, approval_id: str) -> Outcome:
        """Runs what the row allows, as its requester. The row's id is the key, so it happens once."""
        approval = await self.database.quick_read(approvals.get, approval_id)
        if approval is None:
            raise Missing("There is no such approval.", "unknown_approval")
        call, requester = approval.call, Caller.from_key(approval.requester)
        if earlier := await self._sent_before(call, approval.id):
            return earlier
        await self.servers.refresh(call.server)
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
        return await self._send(
            call, Envelope(caller=requester, key=approval.id, thread_id=approval.thread_id)
        )

    async def direct(self, call: Call, staff: Caller, key: str, now: datetime) -> Outcome:
        """A write that staff make outside any conversation. It is its own approval, and is audited."""
        if not staff.is_staff:
            return refused(call, Forbidden("Only staff may call a tool directly."))
        return await self.self_approved(call, staff, key, now)

    async def self_approved(self, call: Call, caller: Caller, key: str, now: datetime) -> Outcome:
        """A write whose caller has approved it by making it, as with the button on a private link's page."""
        try:
            if self.approver(call, caller) == "staff" and not caller.is_staff:
                raise Forbidden("That needs staff's approval. Please ask our staff.", "needs_staff")
        except Refusal as refusal:
            return refused(call, refusal)
        await self.database.write(approvals.audit_direct, call, caller, key, now)
        return await self._send(call, Envelope(caller=caller, key=key))

    async def for_staff(self, call: Call, staff: Caller, key: str, now: datetime) -> Outcome:
        """Any call that staff make outside a conversation. All but plain reads are audited."""
        await self.servers.refresh(call.server)
        with suppress(Refusal):
            if staff.is_staff and not self.writes(call) and self.approver(call, staff) is None:
                return await self.call(call, staff)
        return await self.direct(call, staff, key, now)

    async def _sent_before(self, call: Call, key: str) -> Outcome | None:
        """Asked first: a replay must not say "not available" of a write that its first attempt sent."""
        if call.server in self.servers.built_in:
            return None
        return await self.database.quick_write(outside_writes.earlier, key, call)

    async def _send(self, call: Call, envelope: Envelope) -> Outcome:
        if call.server not in self.servers.built_in and envelope.rehearsal:
            # Only its arguments are checked, here: nothing goes to the server, so no span says that it did.
            return await self._deliver(call, envelope)
        with timed("tool", call.name, **({"rehearsal": True} if envelope.rehearsal else {})) as span:
            outcome = await self._deliver(call, envelope)
            span.facts["status"], span.texts = outcome.status, {"args": call.args, "result": outcome.result}
            if outcome.status != "done":
                span.facts["error"] = outcome.code or outcome.status
        log.debug("%s%s: %s", call.name, " (rehearsal)" * envelope.rehearsal, outcome.status)
        return outcome

    async def _deliver(self, call: Call, envelope: Envelope, *, anonymous: bool = False) -> Outcome:
        if built_in := self.servers.built_in.get(call.server):
            return from_built_in(call, await built_in.call(call.tool, call.args, envelope))
        listing = self.servers.listing(call.server, call.tool)
        is_told = self.servers.business.servers.get(call.server, Trust()).tell_caller
        identity = (
            await self._identity(envelope.caller)
            if is_told and not (anonymous or envelope.rehearsal)
            else None
        )
        server = self.servers.outside[call.server]
        return await self.outside_calls.deliver(server, listing, call, envelope, identity)

    async def _identity(self, caller: Caller) -> dict[str, Any]:
        """A visitor's id is left out: it may be their thread's, which is all that guards that thread."""
        identity = {"role": caller.role, "id": None if caller.role == "visitor" else caller.id}
        account: dict[str, Any] = {}
        if caller.customer_id is not None:
            fetch, envelope = (
                call_to("customers.fetch_customer", customer_id=caller.customer_id),
                Envelope(caller=caller),
            )
            with suppress(Refusal):
                account = (await self._deliver(fetch, envelope, anonymous=True)).result
        return identity | {"name": account.get("name"), "email": account.get("email")}


def _needs_a_second_look(listing: ToolListing, call: Call, exposure: Exposure) -> bool:
    """Whether text that the model has read could be using this call to change or leak something."""
    if not listing.read_only:
        return exposure.tainted or not listing.third_party
    sent = {"args": call.args, "answers": [each.get("content") for each in call.answers]}
    has_data = bool(call.args or call.answers)
    can_leak = listing.third_party and has_data and (listing.sends_out or names_an_address(sent))
    return exposure.tainted and can_leak and not exposure.was_typed(sent)
