"""The routes that read and erase threads, and list approvals."""

from collections.abc import AsyncIterator
from typing import Annotated, Literal

from fastapi import APIRouter, Depends, Header, Query, Response
from fastapi.security import HTTPAuthorizationCredentials

from frontdesk.api import streams
from frontdesk.api.context import BEARER, After, Anyone, Limit, Parts
from frontdesk.api.decisions import Edit
from frontdesk.api.problems import documented
from frontdesk.checkpoints import approvals, threads
from frontdesk.checkpoints.paging import Page
from frontdesk.checkpoints.records import Approval, Approver, Event, Thread, ThreadSummary
from frontdesk.database.faults import Unavailable
from frontdesk.domain.errors import Refusal
from frontdesk.nodes.edits import Edited
from frontdesk.toolbox.preview import Preview, preview

router = APIRouter(tags=["Threads"])


@router.get("/threads")
async def list_threads(
    caller: Anyone,
    service: Parts,
    search: Annotated[str, Query(max_length=200, description="Words in a message, an id or an owner.")] = "",
    with_staff: Annotated[bool, Query(description="Only those that staff have, or owe an answer.")] = False,
    mine: Annotated[bool, Query(description="For staff: only their own.")] = False,
    unread: Annotated[bool, Query(description="Only those with news for their owner.")] = False,
    order: Literal["created", "updated"] = "created",
    after: After = None,
    limit: Limit = 50,
) -> Page[ThreadSummary]:
    """Your threads, newest first; for staff, everyone's."""
    services, wanted = service.desk.services, threads.Wanted(search, with_staff, mine, order, unread)
    return await services.database.read(threads.listed, caller, wanted, services.clock(), after, limit)


@router.get("/threads/{thread_id}", responses=documented(404))
async def get_thread(thread_id: str, caller: Anyone, service: Parts) -> Thread:
    """The whole transcript, and the approvals that are pending."""
    return await service.desk.thread(caller, thread_id)


@router.post("/threads/{thread_id}/read", status_code=204, responses=documented(404))
async def mark_read(thread_id: str, caller: Anyone, service: Parts) -> None:
    """Sets `unread` to 0, if the thread is your own."""
    await service.desk.services.database.write(threads.mark_read, caller, thread_id)


@router.delete("/threads/{thread_id}", status_code=204, responses=documented(404, 409))
async def delete_thread(thread_id: str, caller: Anyone, service: Parts) -> None:
    """Erases the thread with its events, approvals and checkpoint. Bookings and the like stay."""
    await service.desk.erase(caller, thread_id)


@router.get(
    "/threads/{thread_id}/events", response_class=Response, responses=streams.DOCUMENTED | documented(404)
)
async def thread_events(
    thread_id: str,
    caller: Anyone,
    service: Parts,
    sent: Annotated[HTTPAuthorizationCredentials | None, Depends(BEARER)],
    last_event_id: Annotated[int, Header(ge=0, lt=2**31, description="The last event that you have.")] = 0,
    follow: Annotated[bool, Query(description="If false, the stream ends once no turn is running.")] = True,
) -> Response:
    """Every event after `Last-Event-ID`, then new ones as they come, for as long as you may read them."""
    read = service.desk.services.database.read
    thread = await read(threads.find, caller, thread_id)

    async def may_still_read() -> bool:
        try:
            reader = await service.credentials.caller(sent.credentials if sent else None)
            await read(threads.find, reader, thread_id)
        except (Refusal, Unavailable):
            return False
        return True

    async def events() -> AsyncIterator[Event]:
        async for event in service.desk.feed.of_thread(thread_id, last_event_id, follow=follow):
            is_news = event.id > thread.last_event and event.kind not in streams.WITHIN_A_TURN
            if is_news and not await may_still_read():
                return
            yield event

    return streams.stream(events())


@router.get("/threads/{thread_id}/approvals/{approval_id}", responses=documented(404))
async def get_approval(thread_id: str, approval_id: str, caller: Anyone, service: Parts) -> Preview:
    """An approval, decided or not, with its tool's schema and the record that it would change."""
    services = service.desk.services
    approval = await services.database.read(approvals.find, caller, thread_id, approval_id)
    return await preview(services.gate, approval)


@router.post(
    "/threads/{thread_id}/approvals/{approval_id}/rehearse", responses=documented(400, 403, 404, 409)
)
async def rehearse_edit(
    thread_id: str, approval_id: str, body: Edit, caller: Anyone, service: Parts
) -> Edited:
    """Tries an edit, and says what it would do and cost. Nothing is decided or kept."""
    return await service.desk.rehearse(caller, thread_id, approval_id, body.args)


@router.get("/approvals")
async def list_approvals(
    caller: Anyone, service: Parts, approver: Approver | None = None, after: After = None, limit: Limit = 50
) -> Page[Approval]:
    """The pending approvals that you asked for, newest first; for staff, everyone's."""
    services = service.desk.services
    return await services.database.read(approvals.listed, caller, approver, services.clock(), after, limit)
