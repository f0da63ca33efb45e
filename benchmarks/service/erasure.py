"""Erasing a customer, when the business and their own part of it are both ten times as large.

It counts processor time, which other work on the machine disturbs least.
"""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from unittest.mock import patch

import sqlalchemy as sa

from benchmarks.service.clients import Frontdesk
from benchmarks.service.contenders import Stage, contender
from benchmarks.service.growth import copy_thread
from frontdesk.database.tables.customers import customers
from frontdesk.database.tables.feedback import feedback
from frontdesk.domain.clock import system_clock
from frontdesk.folder.data_folder import DataFolder
from frontdesk.privacy.people import People

_ONE_IN_THEIRS = 100


async def erasure(stage: Stage, few: int, many: int) -> str:
    folders = [await _business(stage, count) for count in (few, few, many)]
    _, small, large = [await _erase(folder) for folder in folders]  # The first one warms the code.
    return "; ".join(
        f"{what} {large[what] / small[what]:.1f} times as long ({large[what]:.2f} and {small[what]:.2f} s)"
        for what in small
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


async def _erase(folder: DataFolder) -> dict[str, float]:
    with folder.database() as database:
        only_writer, holds = database.only_writer, []

        @contextmanager
        def timed(**options: Any) -> Iterator[None]:
            began = time.process_time()
            with only_writer(**options):
                yield
            holds.append(time.process_time() - began)

        began = time.process_time()
        with patch.object(database, "only_writer", timed):
            erased = await People(database, folder.business(), system_clock).erase("customer:2")
        assert erased.scrubbed and erased.staff_threads, erased
        return {
            "the whole": time.process_time() - began,
            "its transaction": holds[0],
            "the rewrite": holds[1],
        }
