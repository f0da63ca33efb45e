"""The trials at a small size, and proof that each can fail."""

import httpx
import pytest

from tests.chaos import model, patches
from tests.chaos.crashes import FAULTS, crashes
from tests.chaos.ledger import Ledger
from tests.chaos.races import DECISION_FAULTS, ROOM_FAULTS, decisions, rooms


def found(faults, counts):
    assert set(faults) <= set(counts)
    return {fault: counts[fault] for fault in faults if counts[fault]}


async def test_kills_under_load_repeat_nothing_and_lose_nothing(cluster, database_url):
    replicas, kills = (2, 6) if database_url else (1, 10)
    counts = await crashes(cluster, replicas, kills, seed=1)
    assert found(FAULTS, counts) == {}
    assert counts["acknowledged messages and decisions"] and counts["writes"]


@pytest.mark.parametrize(("off", "faults"), [([], {}), ([patches.no_write_keys], {"repeated writes": 1})])
async def test_a_kill_just_after_a_write_repeats_it_only_without_write_keys(cluster, off, faults):
    replica, ledger = await cluster.start(patches.dies_after_a_write, *off), Ledger()
    errand = ledger.open(allowed=True, owed=True)
    turn = await replica.say(model.problem(errand.mark))
    with pytest.raises(httpx.TransportError):
        await replica.say("yes", turn["thread_id"])
    errand.turns = [cut_off.id for cut_off in cluster.unfinished()]
    assert ledger.count(cluster)["acknowledged but unanswered"] == 1

    await replica.start(*off)
    await cluster.settled()
    assert found(FAULTS[:-1], ledger.count(cluster)) == faults


@pytest.mark.only_on("sqlite")
async def test_the_count_notices_writes_that_are_unapproved_or_missing(cluster):
    replica, ledger = await cluster.start(), Ledger()
    await replica.say(model.feedback(ledger.open().mark))
    ledger.open(allowed=True, owed=True)
    assert found(FAULTS[:-1], ledger.count(cluster)) == {"unapproved writes": 1, "approved but missing": 1}


async def test_one_of_fifty_decisions_wins(cluster):
    assert found(DECISION_FAULTS, await decisions(cluster, replicas=2, rounds=2, seed=1)) == {}


@pytest.mark.only_on("postgresql")
async def test_several_decisions_win_without_the_lock_and_the_condition(cluster):
    counts = await decisions(cluster, replicas=2, rounds=3, seed=1, patches=[patches.no_conditional_decision])
    assert counts["approvals without exactly one winner"]


async def test_fifty_people_book_three_rooms_with_no_overlap(cluster):
    counts = await rooms(cluster, replicas=2, rounds=1, seed=1)
    assert found(ROOM_FAULTS, counts) == {}
    assert 3 <= counts["bookings"] < counts["people"] and counts["series approved"] >= counts["people"] // 3


@pytest.mark.only_on("sqlite")
async def test_rooms_are_double_booked_without_the_constraint(cluster):
    counts = await rooms(cluster, 1, rounds=1, seed=1, patches=[patches.no_overlap_constraint], people=12)
    assert found(ROOM_FAULTS, counts).keys() == set(ROOM_FAULTS)
