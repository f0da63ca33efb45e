"""Kills services at random moments under load, then counts what the business tables hold."""

import asyncio
import random
from collections import Counter
from contextlib import suppress

from tests.chaos.cluster import until
from tests.chaos.crowd import Crowd

FAULTS = (
    "repeated writes",
    "unapproved writes",
    "approved but missing",
    "acknowledged but unanswered",
    "messages stored twice",
    "untrue replies",
    "streams with a gap or a repeat",
)
_PEOPLE = 6
_WHILE_STARTING = 0.1


async def crashes(cluster, replicas, kills, seed, patches=()):
    """The seed fixes the choices. Where a kill lands is also up to the scheduler."""
    chance, counts = random.Random(seed), Counter({"kills": kills, "kills that cut off a turn": 0})
    crowd = Crowd(await cluster.start_many(replicas, *patches), random.Random(seed + 1))
    async with asyncio.TaskGroup() as people:
        for _ in range(_PEOPLE):
            people.create_task(crowd.person())
        victim = None
        for _ in range(kills):
            if victim is not None and chance.random() < _WHILE_STARTING:
                await asyncio.sleep(chance.uniform(0, 0.6))
            else:
                await _let_it_work(cluster, crowd, chance)
                victim = chance.choice(cluster.replicas)
            assert victim.process.is_alive(), victim.log
            victim.kill()
            counts["kills that cut off a turn"] += bool(cluster.unfinished(runner=victim.process_id))
            victim.launch(*patches)
        crowd.leaving = True
    await until(victim.is_ready)
    # A turn that never finishes is for the count to report.
    with suppress(TimeoutError):
        await cluster.settled()
    counts.update(crowd.ledger.count(cluster))
    counts["streams with a gap or a repeat"] = crowd.broken_streams
    return counts


async def _let_it_work(cluster, crowd, chance):
    """Measured in answers, not seconds, so that a slow machine runs the same trial."""
    for replica in cluster.replicas:
        await until(replica.is_ready)
    enough = crowd.answers + chance.randint(0, 10)
    await until(lambda: crowd.answers >= enough)
    await asyncio.sleep(chance.uniform(0, 0.15))
