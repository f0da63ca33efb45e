"""What someone who must decide an approval is shown beside it."""

from contextlib import suppress
from typing import Any

from pydantic import BaseModel, Field

from frontdesk.checkpoints.records import Approval, ApprovalRow
from frontdesk.domain.caller import Caller
from frontdesk.domain.calls import Call
from frontdesk.domain.errors import Refusal
from frontdesk.domain.text import as_words
from frontdesk.toolbox.gate import Gate
from frontdesk.toolbox.rules import WHOSE_RECORD

_RECORDS = {
    "ticket_id": ("customers.list_tickets", "tickets", True),
    "customer_id": ("customers.fetch_customer", "", True),
    "booking_id": ("rooms.list_bookings", "bookings", True),
    "task_id": ("notes.list_tasks", "tasks", False),
}
"""By the argument that names a record: the tool that reads it, its list, and whether it filters."""
_ADDS = ("create_ticket",)


class Naming(BaseModel):
    """How people read a third party's tool."""

    title: str | None = Field(None, description="Null for a built-in tool, or one that replaces it.")
    labels: dict[str, str] = Field({}, description="From its schema, by path, such as `address.city`.")


class Preview(Approval, Naming):
    edits: dict[str, Any] | None = Field(description="What the approver laid over `args`.")
    input_schema: dict[str, Any] | None = Field(description="Null while the tool is not available.")
    fixed: list[str] = Field(description="The arguments that an edit cannot change.")
    before: dict[str, Any] | None = Field(description="The record that it would change, as it stands now.")


def naming(gate: Gate, call: Call) -> Naming:
    if call.server in gate.servers.built_in or call.tool in gate.servers.replaced.get(call.server, ()):
        return Naming()
    with suppress(Refusal):
        listing = gate.servers.listing(call.server, call.tool)
        return Naming(title=listing.title, labels=listing.labels)
    return Naming(title=as_words(call.tool))


async def preview(gate: Gate, approval: ApprovalRow) -> Preview:
    schema = None
    await gate.servers.refresh(approval.server)
    with suppress(Refusal):
        schema = gate.servers.listing(approval.server, approval.tool).input_schema
    named = {*approval.args, *(schema or {}).get("properties", ())}
    return Preview(
        **dict(approval.public),
        **dict(naming(gate, approval.call)),
        edits=approval.edits,
        input_schema=schema,
        fixed=[name for name in (*WHOSE_RECORD, *approval.fixed, "last_seen") if name in named],
        before=await _before(gate, approval) if approval.status == "pending" else None,
    )


async def _before(gate: Gate, approval: Approval) -> dict[str, Any] | None:
    """Read as the requester, so it shows nothing that they could not ask for."""
    for argument, (name, listed_as, filters) in _RECORDS.items():
        server, _, tool = name.partition(".")
        if (
            server == approval.server
            and (wanted := approval.args.get(argument))
            and approval.tool not in _ADDS
        ):
            call = await gate.fitted(
                Call(server=server, tool=tool, args={argument: wanted} if filters else {})
            )
            found = (await gate.call(call, Caller.from_key(approval.requester))).result
            records = found.get(listed_as, []) if listed_as else [found]
            return next(
                (each for each in records if isinstance(each, dict) and each.get(argument) == wanted), None
            )
    return None
