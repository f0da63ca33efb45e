"""An import and an erasure at two sizes, on a running service, while somebody goes on chatting."""

import asyncio
import time
from collections.abc import Awaitable
from statistics import median
from typing import Any, NamedTuple

import httpx
import sqlalchemy as sa

from benchmarks.importing import write_reviews
from benchmarks.service.clients import Frontdesk, booking_in
from benchmarks.service.contenders import Stage, contender
from benchmarks.service.growth import copy_thread
from benchmarks.service.load import timed
from frontdesk.database.tables.customers import customers
from frontdesk.database.tables.feedback import feedback
from frontdesk.domain.clock import system_clock
from frontdesk.folder.data_folder import DataFolder

_ONE_IN_THEIRS = 100
_PAUSE_SECONDS = 0.25


class _Done(NamedTuple):
    answer: Any
    seconds: float
    turns_ms: list[float]


async def importing(stage: Stage, few: int, many: int, *, labelled: bool) -> str:
    """A labelled file gives sentiment and topics, as an export does, so the encoder has nothing to do."""
    done, file = [], stage.scratch / "reviews.csv"
    for count in (few, many):
        async with contender("frontdesk", stage) as entered:
            http = entered.client.http
            for numbers in (range(1), range(1, count + 1)):  # Loading the encoder is no part of either size.
                write_reviews(file, numbers, labelled)
                sent = http.post("/imports/feedback?scale=1-5", content=file.read_bytes())
                last = await _beside_turns(http, sent)
                assert last.answer["added"] == len(numbers), last.answer
        done.append(last)
    return _compared(*done)


async def erasure(stage: Stage, few: int, many: int) -> str:
    """The business and the customer's own part of it both grow."""
    done = []
    for count in (few, many):
        async with contender("frontdesk", stage, await _business(stage, count)) as entered:
            http = entered.client.http
            (await http.get("/people/customer:3")).raise_for_status()  # It warms the search.
            done.append(last := await _beside_turns(http, http.delete("/people/customer:2")))
            assert last.answer["scrubbed"] and last.answer["staff_threads"] > count // _ONE_IN_THEIRS, last
    return _compared(*done)


async def _beside_turns(http: httpx.AsyncClient, request: Awaitable[httpx.Response]) -> _Done:
    async def answered() -> tuple[Any, float]:
        began, response = time.perf_counter(), await request
        assert response.is_success, response.text[:500]
        return response.json(), time.perf_counter() - began

    async def turn() -> None:
        """A visitor's, since an erasure is refused while staff are being answered."""
        body = {"message": booking_in(7), "stream": False}
        assert (await visitor.post("/chat", json=body)).raise_for_status().json()["tool_calls"]

    async with httpx.AsyncClient(base_url=http.base_url, timeout=http.timeout, trust_env=False) as visitor:
        await turn()
        work, turns_ms = asyncio.create_task(answered()), []
        while not work.done():
            turns_ms.append(await timed(turn))
            await asyncio.wait([work], timeout=_PAUSE_SECONDS)
    return _Done(*work.result(), turns_ms)


def _compared(small: _Done, large: _Done) -> str:
    return (
        f"{large.seconds / small.seconds:.1f} times as long ({large.seconds:.1f} and {small.seconds:.1f} s); "
        f"{len(large.turns_ms)} turns meanwhile took {median(large.turns_ms):.0f} ms at the median, "
        f"and {max(large.turns_ms):.0f} ms at most"
    )


async def _business(stage: Stage, count: int) -> DataFolder:
    """That many of staff's threads, customers and reviews. One in a hundred is about customer 2."""
    folder, now = stage.new_business(), system_clock()
    async with contender("frontdesk", stage, folder) as entered:
        client = entered.client
        assert isinstance(client, Frontdesk)
        theirs, other = await client.look_up(), (await client.say("Show customer 5's history"))["thread_id"]
    copy_thread(folder.database_file, theirs, count // _ONE_IN_THEIRS)
    copy_thread(folder.database_file, other, count - count // _ONE_IN_THEIRS)
    people = [
        {"name": f"Guest {number}", "email": f"guest{number}@example.org", "phone": f"+1 415 6{number:06}"}
        for number in range(count)
    ]
    reviews = [
        {
            "customer_name": each["name"],
            "customer_id": None if number % _ONE_IN_THEIRS else 2,
            "feedback": f"On visit {number} the coffee was lovely",
        }
        for number, each in enumerate(people)
    ]
    account = sa.insert(customers).values(account_status="active", created_at=now, updated_at=now)
    review = sa.insert(feedback).values(
        sentiment="positive", status="received", made_by="import", created_at=now
    )
    with folder.database() as database, database.transaction() as connection:
        connection.execute(account, people)
        connection.execute(review, reviews)
    return folder
