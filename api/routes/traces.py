"""The routes that show what ran, in one thread and over all of them."""

from typing import Annotated

import sqlalchemy as sa
from fastapi import APIRouter, Query, Response
from fastapi.responses import PlainTextResponse
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, generate_latest
from pydantic import BaseModel

from frontdesk.api.context import Parts, Staff
from frontdesk.api.problems import documented
from frontdesk.checkpoints import history, outside_writes, threads, traces
from frontdesk.checkpoints.history import Snapshot
from frontdesk.checkpoints.paging import Page
from frontdesk.checkpoints.traces import DayOfTurns
from frontdesk.checkpoints.waiting import waiting
from frontdesk.graph import metrics
from frontdesk.graph.parts import Part, registry
from frontdesk.graph.trace import Trace

router = APIRouter(tags=["Oversight"], responses=documented(403))


class Stats(BaseModel):
    days: list[DayOfTurns]


@router.get("/threads/{thread_id}/trace", responses=documented(404))
async def get_trace(
    thread_id: str,
    staff: Staff,
    service: Parts,
    turns: Annotated[int, Query(ge=1, le=1000, description="How many of the newest turns.")] = 100,
) -> Trace:
    """Staff: every hand-off between the parts, the path through the graph, and counts and times."""
    return await service.desk.trace(staff, thread_id, turns)


@router.get("/threads/{thread_id}/states", responses=documented(404))
async def list_states(thread_id: str, staff: Staff, service: Parts) -> Page[Snapshot]:
    """Staff: the graph's state after each of the thread's last 100 turns, oldest first."""
    read = service.desk.services.database.read
    await read(threads.find, staff, thread_id)
    return Page(items=await read(history.snapshots, thread_id), next=None)


@router.get("/parts")
async def list_parts(staff: Staff, service: Parts) -> Page[Part]:
    """Staff: the parts that a trace names, and what each can do."""
    return Page(items=registry(service.desk.services), next=None)


@router.get("/stats")
async def daily_stats(staff: Staff, service: Parts, days: Annotated[int, Query(ge=1, le=90)] = 7) -> Stats:
    """Staff: turns, their latency and their tokens, for each day up to today."""
    services = service.desk.services
    zone = services.business.timezone
    return Stats(days=await services.database.read(traces.by_day, days, zone, services.clock()))


@router.get("/metrics", response_class=PlainTextResponse)
async def prometheus_metrics(staff: Staff, service: Parts) -> Response:
    """Staff: this process's metrics, for Prometheus."""
    services = service.desk.services

    def count(connection: sa.Connection) -> dict[str, int]:
        now, seconds = services.clock(), services.business.limits.tool_seconds
        return waiting(connection, now) | {
            "unknown_writes": outside_writes.count_unknown(connection, now, seconds)
        }

    for kind, number in (await services.database.read(count)).items():
        metrics.WAITING.labels(kind).set(number)
    return Response(generate_latest(metrics.REGISTRY), media_type=CONTENT_TYPE_PLAIN_0_0_4)
