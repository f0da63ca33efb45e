"""The routes that start and stop turns."""

from typing import Annotated, Any

from fastapi import APIRouter, Body, Request, Response
from fastapi.openapi.models import Example
from pydantic import BaseModel, Field, StrictBool

from frontdesk.api import streams
from frontdesk.api.context import COUNTED, Anyone, Parts, RetryKey
from frontdesk.api.decisions import Deciding
from frontdesk.api.problems import documented
from frontdesk.checkpoints.records import Receipt, TurnResult
from frontdesk.graph.desk import Desk

router = APIRouter(tags=["Chat"])

Stream = Annotated[StrictBool, Field(description="Server-Sent Events; or, if false, only the turn result.")]


class Chat(BaseModel):
    message: str = Field(description="Up to 4,000 characters, unless the owner set another limit.")
    thread_id: str | None = Field(None, description="Leave it out to start a thread.")
    location: str | None = Field(
        None, max_length=64, description="The id of the location that the person is at."
    )
    stream: Stream = True


class Resume(Deciding):
    approval_id: str
    stream: Stream = True


def _example(summary: str, **value: Any) -> Example:
    return {"summary": summary, "value": {**value, "stream": False}}


_MESSAGES = {
    "feedback": _example("Give feedback", message="Hi, I'm Sarah. I loved the new latte! 5 stars!"),
    "booking": _example("Book a room", message="Book a room tomorrow from 9 to 10:30"),
    "chinese": _example("预订会议室", message="帮我订明天下午2点到3点的会议室"),
    "analysis": _example("Analyse feedback (staff)", message="What's the overall feedback trend?"),
}
_ID = "paste approvals[0].id here"
_DECISIONS = {
    "approve": _example("Approve", approval_id=_ID, decision="approve"),
    "edit": _example("Approve another room", approval_id=_ID, decision="edit", args={"room_id": "room-2"}),
    "reject": _example("Reject", approval_id=_ID, decision="reject", reason="Too early"),
}
_ANSWERS = streams.DOCUMENTED | documented(400, 404, 413)


@router.post("/chat", response_model=TurnResult, responses=_ANSWERS | documented(429), dependencies=[COUNTED])
async def chat(
    body: Annotated[Chat, Body(openapi_examples=_MESSAGES)],
    request: Request,
    caller: Anyone,
    service: Parts,
    idempotency_key: RetryKey = None,
) -> Response:
    """Sends a message. It is stored before the answer begins, and is answered even if you disconnect.

    An `Idempotency-Key` is scoped to the credential, and is 422 with another message. With no credential,
    make it a random UUID: any other key for a first message is 422 from another network address.
    """
    network = service.credentials.network(caller, request.client)
    receipt = await service.desk.say(
        caller, body.message, body.thread_id, idempotency_key, body.location, network=network
    )
    return await _answer(service.desk, receipt, body.stream)


@router.post(
    "/threads/{thread_id}/resume", response_model=TurnResult, responses=_ANSWERS | documented(403, 409)
)
async def resume(
    thread_id: str, body: Annotated[Resume, Body(openapi_examples=_DECISIONS)], caller: Anyone, service: Parts
) -> Response:
    """Decides an approval. The same decision again returns the first one's result.

    Another decision is 409, as is one on an approval that expired or was replaced or withdrawn. An edit that
    would fail, or changes whose record it is, is 422, and the approval stays pending.
    """
    receipt = await service.desk.decide(
        caller, thread_id, body.approval_id, body.decision, body.args, body.reason
    )
    return await _answer(service.desk, receipt, body.stream)


@router.post("/threads/{thread_id}/cancel", responses=documented(404, 409))
async def cancel(thread_id: str, caller: Anyone, service: Parts) -> TurnResult:
    """Stops the running turn, unless it carries out a decision. The thread goes on."""
    return await service.desk.cancel(caller, thread_id)


async def _answer(desk: Desk, receipt: Receipt, stream: bool) -> Response:
    if stream:
        return streams.stream(desk.feed.of_turn(receipt))
    result = await desk.feed.result(receipt)
    return Response(result.model_dump_json(), media_type="application/json")
