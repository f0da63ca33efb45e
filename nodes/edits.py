"""Puts a call into words, and tries an approver's edit out before it is accepted."""

from contextlib import suppress
from typing import Any

from pydantic import BaseModel, Field

from frontdesk.checkpoints.records import ApprovalRow
from frontdesk.domain.calls import Call
from frontdesk.domain.errors import Refusal
from frontdesk.jobs.wording import label, labelled
from frontdesk.nodes.turn import phrasebook
from frontdesk.services import Services
from frontdesk.toolbox.vetting import made_visible

_LONGEST = 4000
"""Of a summary. The approval's card shows the rest."""


class Edited(BaseModel):
    """What the approval would be with the edit."""

    title: str
    summary: str = Field(description="Takes the place of the approval's own, once the edit is approved.")
    args: dict[str, Any]
    price: float | None = Field(description="What it would cost, if the tool says.")


async def rehearse_edit(
    services: Services, approval: ApprovalRow, edits: dict[str, Any], language: str | None
) -> Edited:
    """Raises `Invalid` for an edit that may not be made, or that would fail."""
    outcome = await services.gate.check_edit(approval, edits)
    return describe(
        services,
        outcome.model_copy(update={"answers": approval.answers}),
        language,
        outcome.result.get("price"),
    )


def describe(services: Services, call: Call, language: str | None, price: float | None = None) -> Edited:
    """A title with labelled values. What an approver cannot see, they cannot approve."""
    say, listing = phrasebook(language), None
    with suppress(Refusal):
        listing = services.gate.servers.listing(call.server, call.tool)
    title = listing.title if listing and listing.third_party else label(say, "tools", call.tool)
    business = None if listing and listing.third_party else services.business
    given = [call.args, *(each.get("content", {}) for each in call.answers)]
    facts = [labelled(say, each, business, listing.labels if listing else {}) for each in given if each]
    if price:
        facts.append(say("labels.fact", label=say("labels.price"), value=services.business.money(price)))
    shown = made_visible(say("words.semicolon").join(facts))
    if len(shown) > _LONGEST:
        shown = say("tools.long_arguments", start=shown[:_LONGEST], count=len(shown) - _LONGEST)
    summary = say("labels.summary", title=made_visible(title), facts=shown) if shown else made_visible(title)
    return Edited(title=title, summary=summary, args=call.args, price=price)
