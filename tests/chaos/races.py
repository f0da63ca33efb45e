"""Many people at once, across replicas: on one approval, and on three rooms."""

import asyncio
import random
from collections import Counter
from datetime import UTC, datetime, timedelta
from itertools import combinations

from tests.chaos import model
from tests.desk import answer

DECISION_FAULTS = (
    "approvals without exactly one winner",
    "effects that contradict an answer",
    "repeated writes",
    "answers other than 200 or 409",
)
ROOM_FAULTS = ("overlapping pairs", "people told something untrue")
AT_ONCE = 50


async def decisions(cluster, replicas, rounds, seed, patches=()):
    chance, services = random.Random(seed), await cluster.start_many(replicas, *patches)
    counts = Counter({"approvals": rounds, "decisions": rounds * AT_ONCE})
    for number in range(rounds):
        message = model.problem(model.mark(number))
        turn = await chance.choice(services).say(message)
        sent = chance.sample(["approve", "reject"] * (AT_ONCE // 2), AT_ONCE)
        ways = [
            way
            for service in services
            for way in (service.decide, service.decide_as_langgraph, service.decide_as_ag_ui)
        ]
        responses = await asyncio.gather(*(chance.choice(ways)(turn, each) for each in sent))
        await cluster.settled()
        # The same decision again gets the winner's own turn, so winners are counted by turn.
        accepted = [(each, got.json()) for each, got in zip(sent, responses, strict=True) if got.is_success]
        winners = {(each, _turn_id(got)) for each, got in zip(sent, responses, strict=True) if got.is_success}
        tickets = len(cluster.rows("tickets", issue_description=message))
        audited = len(cluster.rows("audit", approval_id=turn["approvals"][0]["id"]))
        counts["approvals that opened a ticket"] += bool(tickets)
        counts["approvals without exactly one winner"] += (len(winners), audited) != (1, 1)
        counts["effects that contradict an answer"] += any(
            not (decision == "approve") == _did_it(result) == bool(tickets) for decision, result in accepted
        )
        counts["repeated writes"] += max(tickets - 1, 0)
        counts["answers other than 200 or 409"] += sum(got.status_code not in (200, 409) for got in responses)
    return counts


async def rooms(cluster, replicas, rounds, seed, patches=(), people=AT_ONCE):
    """Everyone is offered a free room, then all approve at once. Losers take the next offer, if any.

    A third want a series of two days, and the others one of those days.
    """
    chance, services = random.Random(seed), await cluster.start_many(replicas, *patches)
    counts, told = Counter({"people": rounds * people}), []

    async def ask(number, morning):
        series = number % 3 == 0
        start = morning + timedelta(
            days=0 if series else chance.randrange(2), minutes=30 * chance.randrange(8)
        )
        end = start + timedelta(minutes=chance.choice([60, 90, 120]))
        message = model.booking(model.mark(number), chance.randint(1, 3), start, end, series=series)
        turn = await chance.choice(services).say(message)
        assert turn["status"] == "needs_approval", turn
        return turn

    async def approve(turn):
        while turn["approvals"]:
            offer = turn["approvals"][0]
            turn = answer(await chance.choice(services).decide(turn, "approve"))
            told.append((offer, turn))

    for day in range(rounds):
        morning = datetime.now(UTC).replace(hour=9, minute=0) + timedelta(days=2 + 2 * day)
        offers = await asyncio.gather(*(ask(number, morning) for number in range(people)))
        await asyncio.gather(*map(approve, offers))
    bookings = cluster.rows("bookings")
    counts["approvals given"], counts["bookings"] = len(told), len(bookings)
    counts["series approved"] = sum(offer["tool"] == "book_series" for offer, _ in told)
    counts["overlapping pairs"] = sum(_clash(*map(_stay, pair)) for pair in combinations(bookings, 2))
    counts["people told something untrue"] = len(
        {turn["thread_id"] for offer, turn in told if not _is_true(offer, turn, bookings)}
    )
    return counts


def _turn_id(response):
    return response.json().get("turn_id") or response.headers["Content-Location"].rpartition("/")[2]


def _did_it(result):
    return any(call["status"] == "done" for call in result["tool_calls"])


def _is_true(offer, turn, bookings):
    """Either every date is theirs alone, as they approved it, or one was another's and they got none."""
    room, start, end = (offer["args"][name] for name in ("room_id", "start_time", "end_time"))
    days = [start[:10], *offer["args"].get("repeat_on", ())]
    wanted = [(room, day + start[10:], day + end[10:]) for day in days]
    there = {row.id for row in bookings for each in wanted if _clash(_stay(row), each)}
    own = {row.id: _stay(row) for row in bookings if row.made_by == offer["requester"]}
    if "Booked:" in turn["reply"]:
        return (
            own.keys() == there
            and sorted(own.values()) == wanted
            and all(each in turn["reply"] for each in own)
        )
    return "was taken" in turn["reply"] and bool(there - own.keys()) and (bool(turn["approvals"]) or not own)


def _stay(row):
    return row.room_id, f"{row.starts_at:%Y-%m-%d %H:%M:%S}", f"{row.ends_at:%Y-%m-%d %H:%M:%S}"


def _clash(one, other):
    return one[0] == other[0] and one[1] < other[2] and other[1] < one[2]
