"""`/ws`: the chat's messages, decisions and events over one WebSocket."""

import asyncio
import logging
from contextlib import suppress
from typing import Any

from fastapi import APIRouter, WebSocket

from frontdesk.api.context import Parts
from frontdesk.api.origins import check_origin
from frontdesk.api.problems import document
from frontdesk.api.websocket import frames
from frontdesk.api.websocket.connection import FAULT, Connection, HungUp
from frontdesk.api.websocket.subscriptions import Following
from frontdesk.checkpoints import threads
from frontdesk.database.faults import Unavailable
from frontdesk.domain.caller import ANONYMOUS, Caller
from frontdesk.domain.errors import Conflict, Invalid, Refusal, Unauthenticated

log = logging.getLogger(__name__)

router = APIRouter()

_IDLE_CHECK_SECONDS = 30


@router.websocket("/ws")
async def connect(socket: WebSocket, service: Parts) -> None:
    services = service.desk.services
    sites = [services.public_url, *services.business.allowed_sites]
    check_origin(socket, sites, "The owner can add it to allowed_sites.")
    if socket.url.query:
        raise Invalid("/ws takes no query, since addresses get logged. Send a credential in an `auth` frame.")
    credential = None
    if (header := socket.headers.get("authorization")) is not None:
        scheme, _, credential = header.partition(" ")
        if scheme.lower() != "bearer":
            raise Unauthenticated("Send the credential as `Authorization: Bearer …`.", "wrong_credential")
        await service.credentials.caller(credential := credential.strip())
    await socket.accept()
    connection = Connection(socket, credential)
    try:
        async with asyncio.TaskGroup() as tasks:
            tasks.create_task(_keep_checking(connection))
            await _Conversation(connection, Following(connection, tasks)).run()
    except* HungUp as ended:
        if isinstance(first := ended.exceptions[0], HungUp) and first.code:
            await connection.close(first.code, first.reason)
    except* Exception:
        log.exception("A WebSocket failed.")
        await connection.close(FAULT, "fault")


async def _keep_checking(connection: Connection) -> None:
    """So that even a silent socket is closed once its credential is no longer good."""
    while True:
        await asyncio.sleep(_IDLE_CHECK_SECONDS)
        with suppress(Unavailable):
            await connection.caller()


class _Conversation:
    def __init__(self, connection: Connection, following: Following) -> None:
        self._connection, self._following = connection, following
        self._has_acted = False

    async def run(self) -> None:
        while True:
            sent, ref = await self._connection.receive(), None
            try:
                fields = frames.fields_in(sent, self._connection.service.desk.services.business.limits)
                ref = fields.get("ref")
                await self._take(frames.frame_of(fields))
            except Refusal as refusal:
                await self._connection.send("problem", frames.problem_of(refusal), ref=ref)
            except Unavailable as error:
                log.warning("%s", error)
                await self._connection.send("problem", document(503, error.public, "unavailable"), ref=ref)

    async def _take(self, frame: frames.Frame) -> None:
        if isinstance(frame, frames.Auth):
            caller = await self._sign_in(frame.token)
            return await self._connection.send("ready", caller.model_dump(), ref=frame.ref)
        caller, desk, following = (
            await self._connection.caller(),
            self._connection.service.desk,
            self._following,
        )
        reached, receipt = dict(following.reached), None
        match frame:
            case frames.Ping():
                return await self._connection.send("pong", {}, ref=frame.ref)
            case frames.Chat():
                client = self._connection.socket.client
                self._connection.service.rate_limit.count(client.host if client else "")
                network = self._connection.service.credentials.network(caller, client)
                receipt = await desk.say(
                    caller,
                    frame.message,
                    frame.thread_id,
                    frame.idempotency_key,
                    frame.location,
                    network=network,
                )
            case frames.Resume():
                receipt = await desk.decide(
                    caller, frame.thread_id, frame.approval_id, frame.decision, frame.args, frame.reason
                )
            case frames.Cancel():
                result = await desk.cancel(caller, frame.thread_id)
                await self._acknowledge(frame, result.model_dump(mode="json"))
            case frames.Follow():
                thread = await desk.services.database.read(threads.find, caller, frame.thread_id)
                await self._acknowledge(frame, {"thread_id": thread.id, "last_event": thread.last_event})
                await following.start(thread.id, min(frame.last_event_id, thread.last_event))
            case frames.Unfollow():
                following.stop(frame.thread_id)
                await self._acknowledge(frame, {"thread_id": frame.thread_id})
        self._has_acted = True
        if receipt is not None:
            await self._acknowledge(frame, {"thread_id": receipt.thread_id, "turn_id": receipt.turn_id})
            await following.show(receipt, reached)
        return None

    async def _acknowledge(self, frame: frames.Frame, data: dict[str, Any]) -> None:
        if frame.ref is not None:
            await self._connection.send("ack", data, ref=frame.ref)

    async def _sign_in(self, token: str) -> Caller:
        """A wrong token closes the socket: what was sent behind it must not run as someone else."""
        connection = self._connection
        # As a header would bring it.
        offered = Connection(connection.socket, token.encode().decode("latin-1"))
        try:
            caller = await offered.caller()
        except Unavailable:
            raise HungUp(FAULT, "unavailable") from None
        earlier = await connection.caller()
        if caller != earlier and (self._has_acted or earlier != ANONYMOUS):
            raise Conflict("A socket keeps one caller. Open another to change.", "other_caller")
        connection.credential = offered.credential
        return caller
