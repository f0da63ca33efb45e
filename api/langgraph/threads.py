"""The routes of threads: create, find, copy and delete; read and edit their state; list their history."""

import asyncio
from collections.abc import AsyncIterator
from datetime import datetime
from itertools import islice
from typing import Annotated
from uuid import UUID, uuid4

import sqlalchemy as sa
from fastapi import APIRouter, Depends, Request, Response
from fastapi.responses import StreamingResponse
from pydantic_core import to_json

from frontdesk.api.context import COUNTED, Anyone, Parts
from frontdesk.api.langgraph import states
from frontdesk.api.langgraph.assistants import GRAPH_ID, LABELS
from frontdesk.api.langgraph.bodies import (
    AtCheckpoint,
    History,
    Labelling,
    NewRun,
    NewThread,
    Search,
    StateEdit,
    small,
)
from frontdesk.api.langgraph.starting import Start, look
from frontdesk.api.langgraph.states import Conversation, Json
from frontdesk.checkpoints import threads
from frontdesk.database.inserting import insert_or_replace
from frontdesk.database.tables import conversations
from frontdesk.database.tables.langgraph import langgraph_threads
from frontdesk.domain.caller import ANONYMOUS, Caller
from frontdesk.domain.errors import Conflict, Missing
from frontdesk.graph import forks

router = APIRouter()


async def _thread(thread_id: str, caller: Anyone, service: Parts) -> Conversation:
    return await look(service.desk, caller, thread_id)


Thread = Annotated[Conversation, Depends(_thread)]


@router.post("/threads", dependencies=[COUNTED])
async def create(body: NewThread, caller: Anyone, service: Parts) -> Json:
    services = service.desk.services

    def store(connection: sa.Connection) -> Conversation:
        is_new = threads.ensure_chosen(connection, caller, body.thread_id, now := services.clock())
        if not is_new and body.if_exists == "raise":
            raise Conflict("A thread has that id already.", "thread_exists")
        if is_new and body.metadata:
            _label(connection, caller, body.thread_id, body.metadata)
        # The thread is locked, so its rows agree with each other.
        return states.read(connection, caller, body.thread_id, now)

    return (await services.database.write(store)).thread()


@router.post("/threads/search")
async def search(body: Search, caller: Anyone, service: Parts) -> Response:
    """Your threads; for staff, everyone's. With no credential, only those whose `ids` you give."""
    services = service.desk.services
    ids = await services.database.read(_found, caller, body, services.clock())

    async def each() -> AsyncIterator[Json]:
        for thread_id in ids:
            try:
                thread = (await look(service.desk, caller, thread_id)).thread()
            except Missing:
                continue
            yield {name: value for name, value in thread.items() if name in (body.select or thread)}

    return _array(each())


@router.get("/threads/{thread_id}")
async def get(thread: Thread) -> Json:
    return thread.thread()


@router.patch("/threads/{thread_id}")
async def update(thread_id: str, body: Labelling, caller: Anyone, service: Parts) -> Json:
    await service.desk.services.database.write(_label, caller, thread_id, body.metadata)
    return (await look(service.desk, caller, thread_id)).thread()


@router.delete("/threads/{thread_id}", status_code=204)
async def delete(thread_id: str, caller: Anyone, service: Parts) -> None:
    await service.desk.erase(caller, thread_id)


@router.post("/threads/{thread_id}/copy")
async def copy(thread_id: str, request: Request, caller: Anyone, service: Parts) -> Json:
    services, new_id = service.desk.services, str(uuid4())
    original = await services.database.read(threads.find, caller, thread_id)
    # It stores as much as sending every message again.
    service.rate_limit.count(request.client.host if request.client else "", max(original.last_turn, 1))
    await services.database.write(forks.copy, services, caller, thread_id, new_id)
    return (await look(service.desk, caller, new_id)).thread()


@router.get("/threads/{thread_id}/state")
async def get_state(thread: Thread) -> Json:
    return thread.state(thread.latest)


@router.get("/threads/{thread_id}/state/{checkpoint_id}")
async def get_state_by_id(thread: Thread, checkpoint_id: UUID) -> Json:
    return thread.state(thread.number_of(checkpoint_id))


@router.post("/threads/{thread_id}/state/checkpoint")
async def get_state_at(thread: Thread, body: AtCheckpoint) -> Json:
    return thread.state(thread.number_of(body.at))


@router.post("/threads/{thread_id}/state", dependencies=[COUNTED])
async def update_state(thread_id: str, body: StateEdit, caller: Anyone, service: Parts) -> Json:
    run = NewRun(assistant_id=GRAPH_ID, checkpoint_id=body.at)
    receipt = await Start(service.desk, caller, run).edit(thread_id, body.values)
    checkpoint = (await look(service.desk, caller, thread_id)).checkpoint(receipt.number)
    return {
        "checkpoint": checkpoint,
        "configurable": checkpoint,
        "checkpoint_id": checkpoint["checkpoint_id"],
    }


@router.post("/threads/{thread_id}/history")
async def get_history(thread: Thread, body: History) -> Response:
    """Newest first, with every branch."""
    before, only = body.before.at, body.checkpoint.at
    numbers = [
        number
        for number in thread.checkpoints
        if (before is None or number < before.int)
        and (only is None or number == only.int)
        and body.metadata.items() <= thread.about(number).items()
    ]

    async def each() -> AsyncIterator[Json]:
        for number in numbers[: body.limit]:
            yield await asyncio.to_thread(thread.state, number)

    return _array(each())


def _array(items: AsyncIterator[Json]) -> Response:
    """Each holds a whole transcript, so they are made and sent one at a time."""

    async def pieces() -> AsyncIterator[bytes]:
        yield b"["
        comma = b""
        async for item in items:
            yield comma + to_json(item, inf_nan_mode="null")
            comma = b","
        yield b"]"

    return StreamingResponse(pieces(), media_type="application/json")


def _label(connection: sa.Connection, caller: Caller, thread_id: str, metadata: Json) -> None:
    threads.find(connection, caller, thread_id, to_change=True)
    earlier = connection.scalar(sa.select(langgraph_threads.c.metadata).filter_by(thread_id=thread_id))
    row = {"thread_id": thread_id, "metadata": small((earlier or {}) | metadata)}
    connection.execute(insert_or_replace(connection.dialect.name, langgraph_threads), row)


def _found(connection: sa.Connection, caller: Caller, wanted: Search, now: datetime) -> list[str]:
    its = conversations.threads.c
    query = threads.summaries(now).add_columns(langgraph_threads.c.metadata).outerjoin(langgraph_threads)
    if wanted.ids is not None:
        query = query.where(its.id.in_(wanted.ids))
    if not caller.is_staff:
        # A visitor with no token is their thread.
        by_id = caller == ANONYMOUS and wanted.ids is not None
        query = query.where(its.owner == (sa.literal(caller.key).concat(its.id) if by_id else caller.key))
    order = {"created_at": its.created_at, "thread_id": its.id}.get(wanted.sort_by, its.updated_at)
    query = query.order_by(order.desc() if wanted.sort_order == "desc" else order, its.id)
    with connection.execute(query.execution_options(yield_per=200)) as rows:
        matching = (
            row.id
            for row in rows
            if wanted.status in (None, states.thread_status(row))
            and wanted.metadata.items() <= ((row.metadata or {}) | LABELS).items()
        )
        return list(islice(matching, wanted.offset, wanted.offset + wanted.limit))
