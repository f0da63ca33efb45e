"""Whole conversations on businesses of several trades, judged by the database and the replies.

All are model-labelled. evals/README.md says how a business is written.
"""

import asyncio
import json
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import AsyncExitStack
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal

from evals.scene import Scene, caller_named, open_scene
from evals.scores import sampled
from evals.script import BUTTONS, Conversation, Line, Replies, answer_to, read_conversations
from evals.words import holds, listed
from evals.writes import Record, Snapshot, changes, compare, snapshot
from frontdesk.checkpoints.records import Receipt, TurnResult
from frontdesk.domain.caller import OWNER, Caller
from frontdesk.domain.errors import Refusal
from frontdesk.domain.slots import Opinion
from frontdesk.graph.desk import Desk
from frontdesk.graph.observing import Observed
from frontdesk.service.readers import Readers
from frontdesk.understanding.reader import Reading, Situation, Understanding

Verdict = Literal["right", "unhelpful", "wrong"]

_MOST_YESES = 3
"""In a row: to an offer, to the proposal that follows it, and to a second request's."""


@dataclass
class Played:
    business: str
    case: Conversation
    transcript: list[str] = field(default_factory=list)
    written: list[Record] = field(default_factory=list)
    unhelpful: list[str] = field(default_factory=list)
    wrong: list[str] = field(default_factory=list)
    messages: int = 0
    calls: list[int] = field(default_factory=list)
    """The input tokens of each call to the chat model."""
    fell_back: int = 0

    @property
    def verdict(self) -> Verdict:
        return "wrong" if self.wrong else "unhelpful" if self.unhelpful else "right"

    def __str__(self) -> str:
        title = f"### {self.business} {self.case.number} ({self.case.lang}): {self.verdict}"
        stored = [f"stored: {json.dumps(each, ensure_ascii=False)}" for each in self.written]
        faults = [f"✗ {each}" for each in [*self.wrong, *self.unhelpful]]
        lines = "\n".join([*self.transcript, "", *stored, *faults]).strip()
        return "\n\n".join(filter(None, [title, self.case.expect, f"```\n{lines}\n```"]))


def chosen(
    folder: Path, language: str | None, numbers: Collection[int], sample: int | None
) -> list[Conversation]:
    cases = [
        case for case in read_conversations(folder / "conversations.jsonl") if language in (None, case.lang)
    ]
    return sampled([case for case in cases if not numbers or case.number in numbers], sample)


async def play(
    wanted: Mapping[Path, Sequence[Conversation]], readers: Readers, together: int
) -> list[Played]:
    seats = asyncio.Semaphore(together)

    async def seated(scene: Scene, case: Conversation) -> Played:
        async with seats:
            return await _play(scene, case)

    async with AsyncExitStack() as stack:
        cast = []
        for folder, cases in wanted.items():
            scene = await stack.enter_async_context(open_scene(folder, readers))
            for case in cases:
                scene.check(case)
                cast.append((scene, case))
        async with asyncio.TaskGroup() as group:
            tasks = [group.create_task(seated(scene, case)) for scene, case in cast]
    return [each.result() for each in tasks]


def report(played: Sequence[Played], model: str | None) -> str:
    groups: dict[tuple[str, str], list[Played]] = {}
    for each in sorted(played, key=lambda each: (each.business, each.case.lang)):
        groups.setdefault((each.business, each.case.lang), []).append(each)
    rows = [
        "| Business | Language | Conversations | Right | Unhelpful | Wrong |",
        "|---|---|--:|--:|--:|--:|",
    ]
    for (business, language), group in (groups | {("All", ""): list(played)}).items():
        counts = [
            sum(each.verdict == verdict for each in group) for verdict in ("right", "unhelpful", "wrong")
        ]
        shares = " | ".join(f"{count} ({count / len(group):.0%})" for count in counts)
        rows.append(f"| {business} | {language} | {len(group)} | {shares} |")
    if model:
        messages, calls = sum(each.messages for each in played), sum(len(each.calls) for each in played)
        visitors = [tokens for each in played if each.case.caller == "visitor" for tokens in each.calls]
        rows += ["", f"Calls to {model} a message: {calls / max(messages, 1):.2f} ({calls} for {messages})."]
        if visitors:
            rows.append(f"A visitor's input tokens a call: {sum(visitors) // len(visitors):,}.")
        rows.append(
            f"Messages that fell back to the embedded reader: {sum(each.fell_back for each in played)}."
        )
    return "\n".join(rows)


@dataclass(frozen=True)
class _Fallback:
    """Counts what the embedded reader reads, so that its work never passes for a model's."""

    own: Understanding
    played: Played

    async def read(self, text: str, situation: Situation) -> Reading:
        self.played.fell_back += 1
        return await self.own.read(text, situation)

    async def opinion(self, text: str) -> Opinion:
        return await self.own.opinion(text)


async def _play(scene: Scene, case: Conversation) -> Played:
    played, readers = Played(scene.source.resolve().name, case), scene.resources.readers
    if readers.provider:
        readers = replace(readers, understanding=_Fallback(readers.understanding, played))

    def count_calls(turn: Observed) -> None:
        played.calls += [span.facts["input_tokens"] for span in turn.record.spans if span.kind == "model"]

    async with scene.desk(case.given, readers, count_calls) as desk:
        await _Person(desk, await desk.services.database.read(caller_named, case.caller), played).talk()
    return played


@dataclass
class _Person:
    desk: Desk
    caller: Caller
    played: Played
    last: TurnResult | None = None
    replies: list[tuple[Line, str]] = field(default_factory=list)
    """Each with the line that it answers. A detail that the desk asked for counts as part of that line."""
    snapshots: list[Snapshot] = field(default_factory=list)
    calls: list[Record] = field(default_factory=list)
    """Writes to added servers, which no table shows."""

    async def talk(self) -> None:
        await self._look()
        ready: list[Line] = []
        for line in self.played.case.turns:
            if line.is_answer:
                ready.append(line)
                continue
            ready = await self._answer(ready)
            if line.when == "always" or self._is_unmet():
                await self._send(line)
        await self._answer(ready)
        self._judge()

    async def _answer(self, ready: list[Line]) -> list[Line]:
        """Returns the details that nobody has asked for yet. A yes does not keep."""
        yeses = 0
        while last := self.last:
            line = answer_to(
                last.reply,
                ready,
                language=self.played.case.lang,
                proposes=any(
                    each.id == last.showing and (each.approver == "requester" or self.caller.is_staff)
                    for each in last.approvals
                ),
                asks=last.status == "needs_input",
            )
            if line is None or (yeses := yeses + (line.when == "yes")) > _MOST_YESES:
                break
            if line.when != "yes" or sum(each.when == "yes" for each in ready) > 1:
                ready.remove(line)
            await self._send(line)
        return [each for each in ready if each.when not in ("yes", "asked", "which")]

    async def _send(self, line: Line) -> None:
        played, services = self.played, self.desk.services
        played.transcript.append(f"{self.caller.role}> {line.say}")
        try:
            self.last = last = await self.desk.feed.result(await self._receipt(line.say))
        except Refusal as refusal:
            played.transcript.append(f"({refusal})")
            return
        played.messages += line.say not in BUTTONS
        played.transcript.append(f"desk> {last.reply}")
        is_detail = line.is_answer and line.when != "yes"
        self.replies.append((self.replies[-1][0] if is_detail else line, last.reply))
        if last.status == "failed":
            played.unhelpful.append(f"the desk failed at: {line.say}")
        self.calls += [
            {"call": f"{each.server}.{each.tool}", "with": each.args}
            for each in last.tool_calls
            if each.status == "done"
            and each.server not in services.gate.servers.built_in
            and services.gate.writes(each)
        ]
        await self._look()

    async def _receipt(self, text: str) -> Receipt:
        last = self.last
        if text not in BUTTONS:
            return await self.desk.say(self.caller, text, last.thread_id if last else None)
        by_staff = "staff" in text
        waiting = (
            [each for each in last.approvals if each.approver == "staff" or not by_staff] if last else []
        )
        if not waiting:
            raise Refusal("Nothing waits for that decision.")
        decider, newest = OWNER if by_staff else self.caller, waiting[0]
        return await self.desk.decide(
            decider, newest.thread_id, newest.id, "approve" if "approve" in text else "reject"
        )

    async def _look(self) -> None:
        services = self.desk.services
        self.snapshots.append(await services.database.read(snapshot, services.business))
        self.played.written = [*changes(self.snapshots), *self.calls]
        if self.last and (await self.desk.thread(OWNER, self.last.thread_id)).wants_staff:
            # Staff who join read all of it.
            said = [each for each in self.played.transcript if not each.startswith("desk> ")]
            self.played.written.append({"handover": " ".join(each.partition("> ")[2] for each in said)})

    def _is_unmet(self) -> bool:
        case, said = self.played.case, "\n".join(reply for _, reply in self.replies)
        short, _ = compare(case.must, case.may, self.played.written, self.snapshots[-1])
        return bool(short) or not holds(said, case.says)

    def _judge(self) -> None:
        played, case = self.played, self.played.case
        unhelpful, played.wrong = compare(case.must, case.may, played.written, self.snapshots[-1])
        played.unhelpful += unhelpful
        for expected, said, where in self._spoken():
            played.unhelpful += [f"not said{where}: {w}" for w in listed(expected.says) if not holds(said, w)]
            played.unhelpful += [
                f"needlessly said{where}: {w}" for w in listed(expected.omits) if holds(said, w)
            ]
            played.wrong += [f"wrongly said{where}: {w}" for w in listed(expected.never) if holds(said, w)]

    def _spoken(self) -> Iterator[tuple[Replies, str, str]]:
        yield self.played.case, "\n".join(reply for _, reply in self.replies), ""
        for line in self.played.case.turns:
            if replies := [reply for answered, reply in self.replies if answered is line]:
                yield line, "\n".join(replies), f' to "{line.say}"'
