"""Details in everyday sentences. A sentence counts only if every slot is right and none is invented.

The project's own cases, `cases/slots_*.jsonl`, are model-labelled.
"""

from collections.abc import Callable
from datetime import datetime
from pathlib import Path
from typing import Any

from evals.scores import CASES, Item, Score, Split, read_items
from frontdesk.domain.business import Business
from frontdesk.understanding.details import WORKING_NOTES, Details
from frontdesk.understanding.reader import Situation, Understanding

NOW = datetime(2027, 1, 4, 10, 0)
"""A Monday. The project's cases count from it."""
BUSINESS = Business.model_validate(
    {
        "locations": [
            {"id": "downtown", "name": "Downtown", "names": {"zh": "市中心店"}},
            {"id": "riverside", "name": "Riverside Branch", "names": {"zh": "河畔店"}},
        ],
        "rooms": [
            *(
                {"id": f"room-{n}", "name": f"Room {n}", "names": {"zh": f"会议室{n}"}, "seats": 4}
                for n in "123"
            ),
            {"id": "garden", "name": "Garden Room", "names": {"zh": "花园厅"}, "seats": 20},
        ],
    }
)

_HOTELS_NOW = datetime(2022, 3, 15, 9, 0)
_SCORED_ELSEWHERE = {"sentiment", "topics", "topic_sentiments", "period", "when"}

Judge = Callable[[Item, Details], tuple[Any, Any]]
"""Gives what was expected and what was read."""


async def score(
    understanding: Understanding, data: Path | None, *, split: Split, sample: int | None
) -> list[Score]:
    async def measure(
        name: str, set_name: str, items: list[Item], judge: Judge, now: datetime, target: float | None = None
    ) -> Score:
        misses = []
        for item in items[:sample]:
            situation = Situation(now, BUSINESS, asking=item.get("asking"))
            expected, read = judge(item, (await understanding.read(item["text"], situation)).details)
            if expected != read:
                misses.append(f"{item['text']} → {read}, not {expected}")
        return Score.right(name, set_name, len(items[:sample]), misses, target)

    scores = []
    for kind, target in (("booking", 0.95), ("feedback", 0.95), ("accounts", None)):
        items = read_items(CASES / f"slots_{kind}.jsonl", split, sample)
        scores.append(await measure(f"Details: {kind}", f"own slots_{kind}", items, compare, NOW, target))
    if data:
        hotels = [item for item in read_items(data / "intents/nlupp_hotels.jsonl", split) if _hotel(item)]
        scores.append(
            await measure("Details: day, time, people", "nlupp_hotels", hotels, _hotels, _HOTELS_NOW)
        )
        tables = read_items(data / "booking/restaurant8k.jsonl", split, sample)
        scores.append(await measure("Details: which are given", "restaurant8k", tables, _tables, NOW))
    return scores


def compare(item: Item, slots: Details) -> tuple[Item, Item]:
    """A case names parts of `when` only where they make no start or end."""
    read = slots.model_dump(mode="json", exclude_none=True, exclude=_SCORED_ELSEWHERE | WORKING_NOTES)
    parts = slots.when.model_dump(mode="json") if slots.when else {}
    expected = item.get("when", {})
    return item["slots"] | expected, read | {part: parts.get(part) for part in expected}


def _hotel(item: Item) -> Item:
    """The labels that have a slot of ours: the first day, the first clock time and the head count."""
    values = {name: slot["value"] for name, slot in item.get("slots", {}).items() if slot["value"]}
    expected: Item = {}
    if day := next((values[name] for name in ("date", "date_from", "date_to") if name in values), None):
        expected["day"] = (day["year"], day["month"], day["day"])
    if clock := next((values[name] for name in ("time", "time_from", "time_to") if name in values), None):
        expected["time"] = f"{clock['hour']:02}:{clock['minute']:02}"
    if people := values.get("people") or values.get("adults", 0) + values.get("kids", 0):
        expected["people"] = people
    return expected


def _hotels(item: Item, slots: Details) -> tuple[Item, Item]:
    day, moment = slots.when and slots.when.day, slots.start_time or slots.end_time
    read = {"day": day and day.timetuple()[:3], "time": moment and moment[11:16], "people": slots.people}
    expected = _hotel(item)
    return expected, {name: read[name] for name in expected}


def _tables(item: Item, slots: Details) -> tuple[list[str], list[str]]:
    """This set marks words, not values, so it shows only whether each slot is noticed."""
    when = slots.when
    read = {"date": when and when.day, "time": when and (when.start or when.end), "people": slots.people}
    if when and when.part_of_day and "time" in item["slots"]:
        read["time"] = 1
    return sorted(item["slots"].keys() & read.keys()), sorted(name for name, value in read.items() if value)
