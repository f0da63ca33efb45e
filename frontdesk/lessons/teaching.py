"""What the desk could not answer or understand, and the lessons that put it right."""

import asyncio
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import sqlalchemy as sa

from frontdesk.database.tables.conversations import messages, turns
from frontdesk.database.tables.docs import unanswered_questions as questions
from frontdesk.database.tables.docs import unclear_messages as unclear
from frontdesk.domain.caller import Caller
from frontdesk.domain.errors import Invalid, Missing
from frontdesk.domain.knowledge import Lesson, NewLesson, Unanswered
from frontdesk.domain.text import storable
from frontdesk.jobs.labels import current_label
from frontdesk.lessons.store import Lessons, id_of
from frontdesk.mcp_servers.docs.answers import answer_file, asks_nearly, asks_the_same
from frontdesk.mcp_servers.work import Host
from frontdesk.understanding.reader import Intent, serving

_LATEST = 10_000
"""Of each kind. Older ones come up as these are dealt with."""
_BATCH = 500


@dataclass(frozen=True)
class Teacher:
    host: Host
    taught: Lessons
    intents: Mapping[str, Intent]

    async def unanswered(self) -> list[Unanswered]:
        return await self.host.database.read(_grouped, await self._answers())

    async def dismiss(self, unanswered_id: str) -> None:
        if not await self._remove({unanswered_id}):
            raise Missing("No such message is waiting.", "unknown_message")

    async def lessons(self) -> list[Lesson]:
        return await asyncio.to_thread(self.taught.with_answers)

    async def teach(self, new: NewLesson, staff: Caller, *, replace: bool) -> Lesson:
        phrase, intent = (
            " ".join(storable(new.phrase).split()),
            current_label(new.intent or serving(self.intents, "lesson")),
        )
        name, dot, kind = intent.partition(".")
        intents = self.intents
        if name not in intents or (dot and kind not in intents[name].kinds):
            raise Invalid(f'"{intent}" is no intent; use {", ".join(intents)}.', "unknown_intent")
        lesson = Lesson(
            id=id_of(phrase),
            phrase=phrase,
            intent=intent,
            file=answer_file(phrase) if new.answer else None,
            answer=storable(new.answer),
            taught_by=staff.id,
            taught_at=self.host.clock(),
        )
        await asyncio.to_thread(self.taught.add, lesson, replace=replace)
        await self._remove({lesson.id, new.settles or ""})
        return lesson

    async def forget(self, lesson_id: str) -> None:
        await asyncio.to_thread(self.taught.remove, lesson_id)

    async def _answers(self) -> list[Lesson]:
        """Those whose near misses are listed."""
        is_kept = self.host.business.policies.get("docs", {}).get("keep_question") != "never"
        return [each for each in await self.lessons() if each.file and is_kept]

    async def _remove(self, ids: Collection[str]) -> int:
        found = await self.host.database.read(_rows_of, ids)
        missed = await self.host.database.read(_near_misses, await self._answers())
        settled = [
            {"thread_id": row.thread_id, "turn_id": row.id, "message": "", "created_at": row.created_at}
            for row in missed
            if id_of(row.content) in ids
        ]

        def remove(connection: sa.Connection) -> None:
            for key, keys in found:
                for start in range(0, len(keys), _BATCH):
                    connection.execute(key.table.delete().where(key.in_(keys[start : start + _BATCH])))
            # A near miss is found in the transcript, so an empty row says that it has been dealt with.
            for row in settled:
                is_there = sa.exists().where(turns.c.id == row["turn_id"])
                if connection.scalar(
                    sa.select(is_there & ~sa.exists().where(unclear.c.turn_id == row["turn_id"]))
                ):
                    connection.execute(unclear.insert(), row)

        await self.host.database.write(remove)
        return len(settled) + sum(len(keys) for _, keys in found)


def _rows_of(connection: sa.Connection, ids: Collection[str]) -> list[tuple[sa.Column[object], list[object]]]:
    return [
        (key, [found for found, words in connection.execute(sa.select(key, text)) if id_of(words) in ids])
        for key, text in ((questions.c.id, questions.c.question), (unclear.c.turn_id, unclear.c.message))
    ]


def _grouped(connection: sa.Connection, answers: Sequence[Lesson]) -> list[Unanswered]:
    groups: dict[str, Unanswered] = {}
    for each in sorted(_each_time(connection, answers), key=lambda each: each.last_at, reverse=True):
        groups.setdefault(each.id, each).count += 1
    return sorted(groups.values(), key=lambda each: (each.kind == "off_topic", -each.count))


def _each_time(connection: sa.Connection, answers: Sequence[Lesson]) -> Iterator[Unanswered]:
    for row in connection.execute(sa.select(questions).order_by(questions.c.id.desc()).limit(_LATEST)):
        text = row.question
        yield Unanswered(id=id_of(text), text=text, kind="question", count=0, last_at=row.created_at)
    for row in _near_misses(connection, answers):
        text, at = row.content, row.created_at
        yield Unanswered(
            id=id_of(text), text=text, kind="question", count=0, last_at=at, thread_id=row.thread_id
        )
    ended = sa.select(unclear, turns.c.result).join(turns, turns.c.id == unclear.c.turn_id)
    ended = ended.where(unclear.c.message != "")
    for row in connection.execute(ended.order_by(unclear.c.created_at.desc()).limit(_LATEST)):
        # The documents may have answered it after all, or it was meant for a person.
        if row.result and not row.result.get("sources") and row.result["status"] != "with_staff":
            yield Unanswered(
                id=id_of(row.message),
                text=row.message,
                kind="off_topic" if row.result.get("intents") else "unclear",
                count=0,
                last_at=row.created_at,
                thread_id=row.thread_id,
            )


def _near_misses(connection: sa.Connection, answers: Sequence[Lesson]) -> list[sa.Row[*tuple[Any, ...]]]:
    """Questions that differ from a taught one in a detail. The reply may have overlooked it."""
    if not answers:
        return []
    of_turn = (turns.c.thread_id == messages.c.thread_id) & (turns.c.number == messages.c.turn_number)
    is_listed = sa.exists().where(unclear.c.thread_id == turns.c.thread_id, unclear.c.turn_id == turns.c.id)
    asked = (
        sa.select(messages.c.content, messages.c.created_at, turns.c.thread_id, turns.c.id, turns.c.result)
        .join_from(messages, turns, of_turn)
        .where(messages.c.role == "user", turns.c.result.is_not(None), ~is_listed)
        .where(messages.c.created_at >= min(each.taught_at for each in answers))
    )
    return [
        row
        for row in connection.execute(asked.order_by(messages.c.id.desc()).limit(_LATEST))
        if row.result["status"] in ("done", "needs_input")
        and all(
            call["server"] == "docs" and call["tool"] != "keep_question"
            for call in row.result.get("tool_calls", ())
        )
        and any(
            row.created_at >= each.taught_at and asks_nearly(each.phrase, row.content) for each in answers
        )
        and not any(asks_the_same(each.phrase, row.content) for each in answers)
    ]
