"""The routes by which staff join a conversation as themselves."""

from fastapi import APIRouter
from pydantic import BaseModel

from frontdesk.api.context import Parts, RetryKey, Staff
from frontdesk.api.problems import documented
from frontdesk.checkpoints.records import Message, ThreadSummary

router = APIRouter(prefix="/threads/{thread_id}", tags=["Threads"], responses=documented(403, 404, 409))


class Reply(BaseModel):
    content: str


@router.post("/take-over")
async def take_over(thread_id: str, staff: Staff, service: Parts) -> ThreadSummary:
    """Staff: silences the desk in this thread. Approvals that wait can still be decided."""
    return await service.desk.take_over(staff, thread_id)


@router.post("/hand-back")
async def hand_back(thread_id: str, staff: Staff, service: Parts) -> ThreadSummary:
    """Staff: lets the desk answer again."""
    return await service.desk.hand_back(staff, thread_id)


@router.post("/dismiss")
async def dismiss(thread_id: str, staff: Staff, service: Parts) -> ThreadSummary:
    """Staff: takes a message that needs no answer out of the inbox."""
    return await service.desk.dismiss(staff, thread_id)


@router.post("/messages", status_code=201, responses=documented(400, 413))
async def reply(
    thread_id: str, body: Reply, staff: Staff, service: Parts, idempotency_key: RetryKey = None
) -> Message:
    """Staff: writes to the person. If they were waiting for staff, this takes the thread over."""
    return await service.desk.reply(staff, thread_id, body.content, idempotency_key)
