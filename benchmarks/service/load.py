"""Turns a second under load, and the time that one person waits."""

import asyncio
import math
import time
from collections.abc import Awaitable, Callable, Sequence
from contextlib import AsyncExitStack
from dataclasses import dataclass
from statistics import median
from typing import NamedTuple

from benchmarks.service.clients import Client
from benchmarks.service.contenders import Contender, Stage, contender

CLIENTS = 16
_ROUND_SECONDS = 5
_SLOW_MODEL_SECONDS = 0.5
_WARMING_SECONDS = 2


@dataclass(frozen=True)
class Figures:
    turns_a_second: float
    cpu_ms_a_turn: float
    look_up_ms: float
    booking_ms: float
    model_calls: tuple[float, float]
    """For a look-up, and for a booking."""
    megabytes: float
    megabytes_with_servers: float
    start_seconds: float


class _Round(NamedTuple):
    turns: int
    seconds: float
    cpu_seconds: float


async def measure(names: Sequence[str], stage: Stage, seconds: float, samples: int) -> dict[str, Figures]:
    """They take turns under load, so that a machine that slows down slows them alike."""
    async with AsyncExitStack() as stack:
        entered = {name: await stack.enter_async_context(contender(name, stage)) for name in names}
        for each in entered.values():
            await each.client.look_up()
            await each.client.book()
            await under_load(each.client, _WARMING_SECONDS)
        rounds = [
            {name: await _round(each) for name, each in entered.items()}
            for _ in range(math.ceil(seconds / _ROUND_SECONDS))
        ]
        return {
            name: await _figures(each, [one[name] for one in rounds], stage, samples)
            for name, each in entered.items()
        }


async def _round(entered: Contender) -> _Round:
    cpu, began = entered.server.cpu_seconds(), time.perf_counter()
    turns = await under_load(entered.client, _ROUND_SECONDS)
    return _Round(turns, time.perf_counter() - began, entered.server.cpu_seconds() - cpu)


async def _figures(entered: Contender, rounds: list[_Round], stage: Stage, samples: int) -> Figures:
    client, server = entered.client, entered.server
    turns, seconds, cpu = map(sum, zip(*rounds, strict=True))
    memory = server.megabytes(), server.megabytes(with_children=True)
    calls, waits = [stage.set_model(seconds=_SLOW_MODEL_SECONDS)["calls"]], []
    for job in (client.look_up, client.book):
        waits.append(median([await timed(job) for _ in range(samples)]))
        calls.append(stage.set_model()["calls"])
    stage.set_model(seconds=0)
    each_job = (calls[1] - calls[0]) / samples, (calls[2] - calls[1]) / samples
    return Figures(
        turns / seconds, 1000 * cpu / turns, waits[0], waits[1], each_job, *memory, server.start_seconds
    )


async def under_load(client: Client, seconds: float) -> int:
    """Each client does a look-up and a booking, on new threads, until the time is up. Returns the turns."""
    end = time.perf_counter() + seconds

    async def keep_going() -> int:
        turns = 0
        while time.perf_counter() < end:
            await client.look_up()
            await client.book()
            turns += 3
        return turns

    return sum(await asyncio.gather(*(keep_going() for _ in range(CLIENTS))))


async def timed(job: Callable[[], Awaitable[object]]) -> float:
    """In milliseconds."""
    began = time.perf_counter()
    await job()
    return 1000 * (time.perf_counter() - began)
