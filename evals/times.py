"""Times, read exactly: the start, and the end where the text gives one.

The project's own cases, `cases/times.jsonl`, are model-labelled and have the public set's form.
"""

import re
from datetime import datetime
from pathlib import Path

from evals.scores import CASES, Item, Score, Split, read_items
from frontdesk.domain.business import Business
from frontdesk.domain.zones import converted
from frontdesk.understanding.reader import Situation, Understanding
from frontdesk.understanding.times.zones import zone_of

# Tells "Monday at 3" from "Monday morning", whose hours are only that set's convention.
_CLOCK = re.compile(
    r"\d:\d\d|\d ?[ap]\.?m|clock|noon\b(?<!afternoon)|midnight|[\d一二两三四五六七八九十][点时]"
    r"|\d ?(?:-|to|and) ?\d"
    r"|\b(?:at|from|between) (?:\d|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|thirty)",
    re.IGNORECASE,
)


async def score(
    understanding: Understanding, data: Path | None, *, split: Split, sample: int | None
) -> list[Score]:
    measure = "A future day with a clock time"
    scores = [
        await _measure(
            understanding, measure, "own times", read_items(CASES / "times.jsonl", split, sample), 0.85
        )
    ]
    if data:
        items = [item for item in read_items(data / "times.jsonl", split) if _CLOCK.search(item["span"])]
        exact = [item for item in items if not any("mod" in value for value in item["values"])]
        dated = [item for item in exact if item["type"].startswith("date") and _answers(item)]
        undated = [item for item in exact if item["type"].startswith("time")]
        scores.append(await _measure(understanding, measure, "times", dated[:sample], 0.9))
        scores.append(await _measure(understanding, "A clock time alone", "times", undated[:sample]))
    return scores


async def _measure(
    understanding: Understanding, measure: str, set_name: str, items: list[Item], target: float | None = None
) -> Score:
    misses = []
    for item in items:
        situation = Situation(datetime.fromisoformat(item["now"]), Business())
        slots = (await understanding.read(item["text"], situation)).details
        read = (slots.start_time, slots.end_time)
        if slots.when and slots.when.zone:
            # The labels keep to the zone that the sentence names.
            read = (_in_zone(read[0], slots.when.zone), _in_zone(read[1], slots.when.zone))
        if item["type"].startswith("time"):
            read = (read[0] and read[0][11:], read[1] and read[1][11:])
        if read not in _answers(item):
            misses.append(f"{item['text']} → {read}, not {_answers(item)}")
    return Score.right(measure, set_name, len(items), misses, target)


def _in_zone(moment: str | None, zone: str) -> str | None:
    return moment and str(converted(datetime.fromisoformat(moment), Business().timezone, zone_of(zone)))


def _answers(item: Item) -> list[tuple[str | None, str | None]]:
    """An ambiguous text has several; any that is not past will do."""
    answers = [(value.get("value") or value.get("start"), value.get("end")) for value in item["values"]]
    if item["type"].startswith("time"):
        return answers
    return [answer for answer in answers if answer[0] and answer[0] >= item["now"].replace("T", " ")]
