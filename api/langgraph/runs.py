"""The routes of runs: start, stream, wait for, list and cancel."""

import re
from collections.abc import Sequence
from contextlib import suppress
from typing import Annotated, Any, get_args
from urllib.parse import urlencode

from fastapi import APIRouter, Depends, Header, Query, Request, Response
from fastapi.responses import JSONResponse

from frontdesk.api import streams
from frontdesk.api.context import COUNTED, Anyone, Parts
from frontdesk.api.langgraph.assistants import check_assistant
from frontdesk.api.langgraph.bodies import Mode, NewRun
from frontdesk.api.langgraph.starting import Start, look
from frontdesk.api.langgraph.states import Json
from frontdesk.api.langgraph.streaming import FAULT, parts_of
from frontdesk.api.langgraph.threads import Thread
from frontdesk.checkpoints import threads, turns
from frontdesk.checkpoints.records import Receipt
from frontdesk.domain.caller import Caller
from frontdesk.domain.errors import Invalid, Missing, Refusal
from frontdesk.graph.desk import Desk

router = APIRouter()


async def _start(body: NewRun, request: Request, caller: Anyone, service: Parts) -> Receipt:
    """With no thread in the path, it starts one, which stays like any other."""
    await check_assistant(body.assistant_id, caller)
    network = service.credentials.network(caller, request.client)
    return await Start(service.desk, caller, body, network).on(request.path_params.get("thread_id"))


async def _find(thread_id: str, run_id: str, caller: Anyone, service: Parts) -> Receipt:
    read = service.desk.services.database.read
    await read(threads.find, caller, thread_id)
    receipt = await read(turns.receipt, run_id)
    if receipt is None or receipt.thread_id != thread_id:
        raise Missing("This thread has no such run.", "unknown_run")
    return receipt


Found = Annotated[Receipt, Depends(_find)]


@router.post("/runs", dependencies=[COUNTED])
@router.post("/threads/{thread_id}/runs", dependencies=[COUNTED])
async def create(body: NewRun, request: Request, caller: Anyone, service: Parts) -> Response:
    receipt = await _start(body, request, caller, service)
    return JSONResponse(await get(receipt, caller, service), headers={"Content-Location": _path(receipt)})


@router.post("/runs/wait", dependencies=[COUNTED])
@router.post("/threads/{thread_id}/runs/wait", dependencies=[COUNTED])
async def wait(body: NewRun, request: Request, caller: Anyone, service: Parts) -> Response:
    return await join(await _start(body, request, caller, service), caller, service)


@router.post("/runs/stream", dependencies=[COUNTED])
@router.post("/threads/{thread_id}/runs/stream", dependencies=[COUNTED])
async def stream(body: NewRun, request: Request, caller: Anyone, service: Parts) -> Response:
    receipt = await _start(body, request, caller, service)
    return _stream(service.desk, caller, receipt, body.stream_mode, body.on_disconnect == "cancel")


@router.get("/threads/{thread_id}/runs")
async def list_runs(
    thread: Thread,
    limit: Annotated[int, Query(ge=1)] = 10,
    offset: Annotated[int, Query(ge=0)] = 0,
    status: str | None = None,
) -> list[Json]:
    runs = [thread.run(turn) for turn in reversed(thread.turns.values())]
    return [each for each in runs if status in (None, each["status"])][offset : offset + limit]


@router.get("/threads/{thread_id}/runs/{run_id}")
async def get(receipt: Found, caller: Anyone, service: Parts) -> Json:
    thread = await look(service.desk, caller, receipt.thread_id)
    return thread.run(thread.turns[receipt.number])


@router.get("/threads/{thread_id}/runs/{run_id}/join")
async def join(receipt: Found, caller: Anyone, service: Parts) -> Response:
    result = await service.desk.feed.result(receipt)
    thread = await look(service.desk, caller, receipt.thread_id)
    output = {"__error__": FAULT} if result.error == "fault" else thread.output(receipt.number)
    return JSONResponse(output, headers={"Content-Location": _path(receipt)})


@router.get("/threads/{thread_id}/runs/{run_id}/stream")
async def join_stream(
    receipt: Found,
    caller: Anyone,
    service: Parts,
    stream_mode: Annotated[list[str] | None, Query()] = None,
    cancel_on_disconnect: bool = False,
    last_event_id: Annotated[int, Header()] = -1,
) -> Response:
    """With no `Last-Event-ID`, from the run's beginning; with no modes, in those that it began with."""
    modes = _modes_in(stream_mode or []) or (await get(receipt, caller, service))["kwargs"]["stream_mode"]
    return _stream(service.desk, caller, receipt, modes, cancel_on_disconnect, last_event_id)


@router.post("/threads/{thread_id}/runs/{run_id}/cancel", status_code=204)
async def cancel(receipt: Found, caller: Anyone, service: Parts) -> None:
    await service.desk.cancel(caller, receipt.thread_id, receipt.turn_id)


def _stream(
    desk: Desk, caller: Caller, receipt: Receipt, modes: Sequence[str], cancels: bool, last_seen: int = -1
) -> Response:
    async def on_disconnect(message: Any) -> None:
        with suppress(Refusal):
            await desk.cancel(caller, receipt.thread_id, receipt.turn_id)

    rejoin = f"{_path(receipt)}/stream?{urlencode({'stream_mode': modes}, doseq=True)}"
    return streams.respond(
        parts_of(desk, caller, receipt, modes, last_seen),
        headers={"Location": rejoin, "Content-Location": _path(receipt)},
        client_close_handler_callable=on_disconnect if cancels else None,
    )


def _path(receipt: Receipt) -> str:
    """Clients put their base URL before it."""
    return f"/threads/{receipt.thread_id}/runs/{receipt.turn_id}"


def _modes_in(sent: list[str]) -> list[str]:
    """Python's client repeats the option, or sends it empty. JavaScript's sends a JSON list."""
    modes = [mode for each in sent for mode in re.findall(r"[\w-]+", each)]
    if unknown := set(modes) - set(get_args(Mode)):
        raise Invalid(f"stream_mode: use {', '.join(get_args(Mode))}, not {min(unknown)}.")
    return modes
