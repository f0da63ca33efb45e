"""An approver's edit: tried out, and put into words, before it is accepted."""

from collections.abc import Iterator
from typing import Any

from pydantic import BaseModel, Field

from frontdesk.checkpoints.records import ApprovalRow
from frontdesk.domain.business import Business
from frontdesk.locales import table
from frontdesk.nodes.turn import phrasebook
from frontdesk.services import Services
from frontdesk.toolbox.listing import ToolListing, as_words
from frontdesk.toolbox.vetting import made_visible
from frontdesk.understanding.phrasebook import Phrasebook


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
    listing, say = services.gate.servers.listing(approval.server, approval.tool), phrasebook(language)
    title = listing.title if listing.third_party else _label(say, "tools", listing.tool)
    facts = list(_labelled(outcome.args, "", listing, services.business, say))
    if price := outcome.result.get("price"):
        facts.append(say("labels.fact", label=say("labels.price"), value=services.business.money(price)))
    summary = say("labels.summary", title=title, facts=say("words.semicolon").join(facts))
    return Edited(title=title, summary=made_visible(summary), args=outcome.args, price=price)


def _labelled(
    args: dict[str, Any], within: str, listing: ToolListing, business: Business, say: Phrasebook
) -> Iterator[str]:
    def worded(name: str, value: Any) -> str:
        if isinstance(value, dict):
            inner = _labelled(value, f"{within}{name}.", listing, business, say)
            return f"({say('words.semicolon').join(inner)})"
        if isinstance(value, list):
            return say("words.comma").join(worded(name, each) for each in value)
        if value is None or isinstance(value, bool):
            return say(f"labels.{str(value).lower()}")
        return str(value) if listing.third_party else _in_our_words(name, str(value), business, say)

    for name, value in args.items():
        label = listing.labels.get(within + name) or _label(say, "arguments", name)
        yield say("labels.fact", label=label, value=worded(name, value))


def _label(say: Phrasebook, kind: str, name: str) -> str:
    return str(table("replies/labels.toml", say.language)[kind].get(name) or as_words(name))


def _in_our_words(name: str, value: str, business: Business, say: Phrasebook) -> str:
    if name == "room_id":
        return next((room.name_in(say.language) for room in business.rooms if room.id == value), value)
    if name in ("start_time", "end_time"):
        return value[:16]
    kind = {"priority_level": "priorities", "account_status": "statuses"}.get(name)
    return say.word(kind, value) if kind else value
