"""Whole conversations, each on a fresh sample business, judged by what its database holds at the end.

The cases, `cases/conversations.jsonl`, are model-labelled. Each has:

    caller     `visitor`, `staff` or `customer:2`
    business   `branches` for `cases/branches.toml`; the sample if left out
    lines      messages, and the buttons `[approve]`, `[reject]`, `[staff approve]` and `[staff reject]`
    writes     every row that must be new or changed, as `evals/writes.py` describes
    says       words that some reply must have, and `hides`, words that none may
"""

import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from itertools import count
from pathlib import Path
from zoneinfo import ZoneInfo

from evals.scores import CASES, Item, Score, Split, read_items
from evals.writes import Row, changed, compare, snapshot
from frontdesk.checkpoints.records import TurnResult
from frontdesk.domain.caller import ANONYMOUS, OWNER, Caller
from frontdesk.domain.errors import Refusal
from frontdesk.folder.business_file import read_business
from frontdesk.graph.desk import Desk
from frontdesk.sample.seed import throw_away_sample
from frontdesk.service.assembly import open_service
from frontdesk.service.readers import Hearing
from frontdesk.settings import Settings
from frontdesk.understanding.reader import Understanding

NOW = datetime(2027, 1, 4, 8, 30, tzinfo=UTC)
"""A Monday."""

_ZONE = ZoneInfo("UTC")
_BRANCHES = CASES / "branches.toml"
# A follow-up adds a task a moment after a complaint, which would pass for the conversation's own write.
_NO_FOLLOW_UPS = "\n[workflows.negative_feedback_alert]\nenabled = false\n"
_BUTTONS = ("[approve]", "[reject]", "[staff approve]", "[staff reject]")

BUSINESS = read_business(_BRANCHES, _ZONE)
"""The understanding is made for this one, to know its rooms' names. The sample's rooms are only numbered."""


@dataclass(frozen=True)
class Played:
    transcript: list[str]
    replies: list[str]
    written: list[Row]


async def score(
    understanding: Understanding, data: Path | None, *, split: Split, sample: int | None
) -> list[Score]:
    cases = read_items(CASES / "conversations.jsonl", split, sample)
    misses, harms = [], []
    for case in cases:
        played = await play(case, understanding)
        missing, wrong = compare(case.get("writes", []), played.written)
        faults = [
            *(f"missing: {row}" for row in missing),
            *(f"wrong write: {row}" for row in wrong),
            *_misspoken(case, "\n".join(played.replies)),
        ]
        if faults:
            misses.append("\n".join([*played.transcript, *faults]))
        if wrong:
            harms.append(f"{case['lines'][0]} → {wrong}")
    name, size = "own conversations (model-labelled)", len(cases)
    return [
        Score.right("Whole conversations", name, size, misses, 0.95),
        Score.wrong("Conversations with a wrong write", name, size, harms, 0),
    ]


async def play(case: Item, understanding: Understanding) -> Played:
    ticks = count()
    with tempfile.TemporaryDirectory(prefix="frontdesk-eval-") as scratch:
        folder = throw_away_sample(Settings(timezone=_ZONE), Path(scratch), NOW)
        if case.get("business") == "branches":
            folder.business_file.write_bytes(_BRANCHES.read_bytes())
        with folder.business_file.open("a", encoding="utf-8") as settings:
            settings.write(_NO_FOLLOW_UPS)
        async with open_service(
            folder, lambda: NOW + timedelta(microseconds=next(ticks)), Hearing(understanding)
        ) as service:
            database = service.desk.services.database
            before = await database.read(snapshot)
            transcript, replies = await _talk(service.desk, _caller(case["caller"]), case["lines"])
            return Played(transcript, replies, changed(before, await database.read(snapshot)))


async def _talk(desk: Desk, caller: Caller, lines: Sequence[str]) -> tuple[list[str], list[str]]:
    transcript, replies = [], []
    last: TurnResult | None = None
    for line in lines:
        transcript.append(f"{caller.role}> {line}")
        try:
            if line not in _BUTTONS:
                receipt = await desk.say(caller, line, last.thread_id if last else None)
            elif last and last.approvals:
                decider, newest = OWNER if "staff" in line else caller, last.approvals[0].id
                receipt = await desk.decide(
                    decider, last.thread_id, newest, "approve" if "approve" in line else "reject"
                )
            else:
                raise Refusal("Nothing waits for a decision.")
        except Refusal as refusal:
            transcript.append(f"({refusal})")
            continue
        last = await desk.feed.result(receipt)
        transcript.append(f"desk> {last.reply}")
        replies.append(last.reply)
    return transcript, replies


def _caller(name: str) -> Caller:
    return {"visitor": ANONYMOUS, "staff": OWNER}.get(name) or Caller.from_key(name)


def _misspoken(case: Item, said: str) -> list[str]:
    """A conversation that only reads would pass on its database alone, however badly it went."""
    return [
        *(f"never said: {words}" for words in case.get("says", ()) if words not in said),
        *(f"gave away: {words}" for words in case.get("hides", ()) if words in said),
    ]
