"""The routes for following up complaints."""

from typing import Annotated, Any

from fastapi import APIRouter, Path
from pydantic import BaseModel, Field

from frontdesk.api.context import After, Limit, Parts, Service, Staff
from frontdesk.api.problems import documented, result_of
from frontdesk.checkpoints.paging import Page
from frontdesk.checkpoints.threads import new_id
from frontdesk.domain.caller import Caller
from frontdesk.domain.calls import call_to
from frontdesk.domain.errors import Invalid
from frontdesk.domain.records.feedback import SEND_REPLY, FollowUp, FollowUps
from frontdesk.workflows.targets import NO_MAIL

router = APIRouter(tags=["Follow-ups"], responses=documented(403, 404))

FeedbackId = Annotated[int, Path(ge=1, lt=2**31)]


class ReplyText(BaseModel, extra="forbid"):
    text: str = Field(min_length=1, max_length=10_000, description="The draft, as staff have edited it.")


@router.get("/follow-ups")
async def list_follow_ups(
    staff: Staff, service: Parts, resolved: bool = False, after: After = None, limit: Limit = 50
) -> Page[FollowUp]:
    """Staff: the complaints that are not yet resolved, newest first, each with its plan and drafted reply."""
    if after and not (after.isascii() and after.isdigit()):
        raise Invalid("after: send the `next` of the page before, unchanged.")
    wanted = {"resolved": resolved, "before": int(after) if after else None, "max_results": limit + 1}
    found = FollowUps.model_validate(await _call(service, staff, "list_follow_ups", **wanted)).follow_ups
    cursor = str(found[limit - 1].feedback_id) if len(found) > limit else None
    return Page(items=[_explained(service, each) for each in found[:limit]], next=cursor)


@router.get("/follow-ups/{feedback_id}")
async def get_follow_up(feedback_id: FeedbackId, staff: Staff, service: Parts) -> FollowUp:
    """Staff: one complaint's follow-up."""
    return _explained(service, await _call(service, staff, "fetch_follow_up", feedback_id=feedback_id))


@router.post("/follow-ups/{feedback_id}/reply", responses=documented(400, 409, 413))
async def send_reply(feedback_id: FeedbackId, body: ReplyText, staff: Staff, service: Parts) -> FollowUp:
    """Staff: sends the reply to the thread and by e-mail, once. The same text again sends nothing more."""
    await _call(service, staff, "reply_to_feedback", feedback_id=feedback_id, reply=body.text)
    await service.workflows.first_attempt(SEND_REPLY, str(feedback_id))
    return await get_follow_up(feedback_id, staff, service)


@router.post("/follow-ups/{feedback_id}/resolve")
async def resolve_follow_up(feedback_id: FeedbackId, staff: Staff, service: Parts) -> FollowUp:
    """Staff: marks the complaint as resolved, and completes its task."""
    return _explained(service, await _call(service, staff, "resolve_feedback", feedback_id=feedback_id))


async def _call(service: Service, staff: Caller, tool: str, **args: Any) -> dict[str, Any]:
    services, call = service.desk.services, call_to(f"feedback.{tool}", **args)
    return result_of(await services.gate.for_staff(call, staff, new_id(), services.clock()))


def _explained(service: Service, found: FollowUp | dict[str, Any]) -> FollowUp:
    follow_up = FollowUp.model_validate(found)
    if follow_up.email and follow_up.mail in (None, "waiting") and not service.workflows.can_mail:
        follow_up.mail_problem = NO_MAIL
    return follow_up
