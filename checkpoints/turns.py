"""The queue of turns: stored before they are acknowledged, then run one at a time on each thread."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

import sqlalchemy as sa

from frontdesk.checkpoints import events, history, threads
from frontdesk.checkpoints.events import Happening
from frontdesk.checkpoints.records import Receipt, StaffMessage, TurnResult
from frontdesk.database.engine import lock
from frontdesk.database.inserting import insert_or_replace
from frontdesk.database.outbox import publish
from frontdesk.database.presence import is_alive
from frontdesk.database.tables import conversations
from frontdesk.database.tables.conversations import checkpoints, messages, steps, turns
from frontdesk.database.write_keys import fingerprint
from frontdesk.domain.caller import ANONYMOUS, Caller
from frontdesk.domain.errors import Invalid, Throttled

_THREAD: sa.BindParameter[str] = sa.bindparam("thread")
_UNFINISHED = turns.c.finished_at.is_(None)
_QUEUE = sa.select(turns).where(turns.c.thread_id == _THREAD, _UNFINISHED).order_by(turns.c.number)
_HEAD = _QUEUE.limit(1)
_QUEUE_LENGTH = sa.select(sa.func.count()).where(turns.c.thread_id == _THREAD, _UNFINISHED)
_ONE = sa.select(turns).where(turns.c.id == sa.bindparam("turn"))
_RESULT = _ONE.with_only_columns(turns.c.result)
_RUNNING_ATTEMPT = _ONE.with_only_columns(turns.c.attempt).where(_UNFINISHED)
_CHANGE_TURN = turns.update().where(turns.c.id == sa.bindparam("turn"))
_CHANGE_THREAD = conversations.threads.update().where(conversations.threads.c.id == _THREAD)
_SAID = sa.select(messages.c.content).where(
    messages.c.thread_id == _THREAD, messages.c.turn_number == turns.c.number, messages.c.role == "user"
)
_CHECKPOINT = sa.select(checkpoints.c.checkpoint).where(checkpoints.c.thread_id == _THREAD)
_LAST_SPEAKER = (
    sa.select(sa.case((messages.c.role == "staff", messages.c.id)))
    .where(messages.c.thread_id == _THREAD, messages.c.turn_number < turns.c.number)
    .where((messages.c.role == "user") | messages.c.author.is_not(None))
    .order_by(messages.c.turn_number.desc(), messages.c.id.desc())
    .limit(1)
)
_HEAD_AND_ITS_START = _HEAD.add_columns(
    _SAID.label("message"), _CHECKPOINT.label("checkpoint"), _LAST_SPEAKER.label("staff_message")
)
_NEW_TURN = turns.insert()
_ITS_STEPS = steps.c.thread_id == _THREAD, steps.c.turn_id == sa.bindparam("turn")
_STEPS = sa.select(steps.c.step, steps.c.said).where(*_ITS_STEPS)
_DROP_STEPS = steps.delete().where(*_ITS_STEPS)


class Superseded(Exception):
    """The turn was finished, cancelled, erased or taken over, so this attempt at it may do no more."""


@dataclass(frozen=True)
class Claim:
    """One attempt at a turn, and all that it starts from."""

    thread_id: str
    turn_id: str
    number: int
    attempt: int
    owner: Caller
    sender: Caller
    message: str | None
    """None when the turn carries out a decision; with no `approval_id` either, when staff did not come."""
    approval_id: str | None
    showing: str | None
    accepted_at: datetime
    steps: dict[str, Any]
    checkpoint: bytes | None
    location: str | None
    taken_by: str | None
    wants_staff: bool
    answers: StaffMessage | None
    orphaned: bool
    """Whether the attempt before this one ended with its process."""


def accept(
    connection: sa.Connection,
    caller: Caller,
    thread_id: str | None,
    message: str,
    retry_key: str | None,
    max_queued: int,
    now: datetime,
    location: str | None = None,
    network: str | None = None,
) -> Receipt:
    retry = {}
    if retry_key is not None:
        retry = {
            "retry_key": fingerprint(caller.key, retry_key),
            "retry_digest": fingerprint(thread_id, message, location),
        }
        if earlier := _earlier_attempt(connection, **retry):
            if caller == ANONYMOUS and thread_id is None:
                threads.refuse_strangers_retry(connection, earlier.thread_id, retry_key, network)
            return earlier
    if thread_id is None:
        thread = threads.create(connection, threads.new_id(), caller, message, now, location)
    else:
        thread = threads.find(connection, caller, thread_id, to_change=True)
    if (
        thread.last_turn >= max_queued
        and connection.execute(_QUEUE_LENGTH, {"thread": thread.id}).scalar_one() >= max_queued
    ):
        raise Throttled(
            f"This thread already has {max_queued} messages waiting.", "queue_full", retry_after=1
        )
    sender = threads.acting_as(caller, thread.id)
    wanted = {
        "title": thread.title or message[: threads.TITLE_CHARACTERS],
        "location": location,
        "network": network,
        "unread": 0 if thread.unread and sender.key == thread.owner else None,
    }
    if changes := {name: new for name, new in wanted.items() if new not in (None, getattr(thread, name))}:
        connection.execute(_CHANGE_THREAD, {"thread": thread.id, **changes})
    receipt = enqueue(connection, thread, sender, now, showing=thread.showing, **retry)
    threads.add_message(connection, thread.id, receipt.number, "user", message, now)
    return receipt


def enqueue(
    connection: sa.Connection, thread: sa.Row[Any], sender: Caller, now: datetime, **columns: str | None
) -> Receipt:
    """`thread` is a row that this transaction has locked."""
    turn_id, number = threads.new_id(), thread.last_turn + 1
    began: Happening = ("turn", {"thread_id": thread.id, "turn_id": turn_id})
    first = events.append(connection, thread.id, number, [began], last_turn=number, updated_at=now)
    row = {
        "id": turn_id,
        "thread_id": thread.id,
        "number": number,
        "sender": sender.key,
        "first_event": first,
    }
    connection.execute(_NEW_TURN, {**row, **columns, "attempt": 0, "accepted_at": now})
    return Receipt(thread_id=thread.id, turn_id=turn_id, number=number, first_event=first)


def receipt(connection: sa.Connection, turn_id: str | None) -> Receipt | None:
    row = connection.execute(_ONE, {"turn": turn_id}).first()
    return None if row is None else _as_receipt(row)


def result(connection: sa.Connection, turn_id: str) -> tuple[bool, TurnResult | None]:
    """Whether the turn still exists, and its result once it has one."""
    row = connection.execute(_RESULT, {"turn": turn_id}).first()
    return row is not None, TurnResult.model_validate(row.result) if row and row.result else None


def unfinished(connection: sa.Connection) -> dict[str, str]:
    """The thread of each turn that is running or waiting."""
    query = sa.select(turns.c.id, turns.c.thread_id).where(_UNFINISHED)
    return {row.id: row.thread_id for row in connection.execute(query)}


def checkpoint(connection: sa.Connection, thread_id: str) -> bytes | None:
    stored: bytes | None = connection.scalar(
        sa.select(checkpoints.c.checkpoint).filter_by(thread_id=thread_id)
    )
    return stored


def head(connection: sa.Connection, thread_id: str) -> sa.Row[Any] | None:
    """The turn that is running, or is next to."""
    return connection.execute(_HEAD, {"thread": thread_id}).first()


def unfinished_one(connection: sa.Connection, thread_id: str, turn_id: str) -> sa.Row[Any] | None:
    return connection.execute(_QUEUE.where(turns.c.id == turn_id), {"thread": thread_id}).first()


def claim(connection: sa.Connection, thread_id: str, runner: str) -> Claim | None:
    """Takes the thread's next turn, unless a living process has it."""
    thread = threads.locked(connection, thread_id)
    turn = thread and connection.execute(_HEAD_AND_ITS_START, {"thread": thread_id}).first()
    if not thread or not turn:
        return None
    if (orphaned := turn.runner not in (None, runner)) and is_alive(connection, turn.runner):
        return None
    connection.execute(_CHANGE_TURN, {"turn": turn.id, "runner": runner, "attempt": turn.attempt + 1})
    where = {"thread": thread_id, "turn": turn.id}
    recorded = {}
    if turn.attempt:
        recorded = {row.step: row.said for row in connection.execute(_STEPS, where)}
        events.append(connection, thread_id, turn.number, [("reset", {})])
    answers = None
    if turn.staff_message and turn.message is not None and turn.sender == thread.owner:
        written = connection.execute(sa.select(messages).filter_by(id=turn.staff_message)).one()
        answers = StaffMessage(content=written.content, about=written.about)
    return Claim(
        thread_id=thread_id,
        turn_id=turn.id,
        number=turn.number,
        attempt=turn.attempt + 1,
        owner=Caller.from_key(thread.owner),
        sender=Caller.from_key(turn.sender),
        message=turn.message,
        approval_id=turn.approval_id,
        showing=turn.showing,
        accepted_at=turn.accepted_at,
        steps=recorded,
        checkpoint=turn.checkpoint,
        location=thread.location,
        taken_by=thread.taken_by,
        wants_staff=thread.staff_wanted_until is not None,
        answers=answers,
        orphaned=orphaned,
    )


def hold(connection: sa.Connection, claim: Claim) -> sa.Row[Any]:
    """Locks the thread, and lets the transaction go on only if this attempt is still the turn's own."""
    thread = threads.locked(connection, claim.thread_id)
    if thread is None or connection.scalar(_RUNNING_ATTEMPT, {"turn": claim.turn_id}) != claim.attempt:
        raise Superseded
    return thread


def carry(connection: sa.Connection, turn_id: str, approval_id: str) -> None:
    """From here on the turn owes an approved action, so it can be neither cancelled nor erased."""
    connection.execute(_CHANGE_TURN, {"turn": turn_id, "approval_id": approval_id})


def finish(
    connection: sa.Connection,
    number: int,
    outcome: TurnResult,
    last_events: Sequence[Happening],
    checkpoint: bytes | None,
    now: datetime,
    trace: list[Any] | None = None,
) -> None:
    """The reply, the result, the events and the checkpoint are stored together or not at all."""
    where = {"thread": outcome.thread_id, "turn": outcome.turn_id}
    written = outcome.model_dump(mode="json")
    ended = {"turn": outcome.turn_id, "result": written, "trace": trace, "finished_at": now}
    connection.execute(_CHANGE_TURN, ended)
    state = {"status": outcome.status, "showing": outcome.showing, "updated_at": now}
    connection.execute(_DROP_STEPS, where)
    if outcome.reply:
        threads.add_message(connection, outcome.thread_id, number, "assistant", outcome.reply, now)
    publish(connection, "turn.finished", written, thread_id=outcome.thread_id, now=now)
    last: Happening = ("error" if outcome.status == "failed" else "done", {})
    events.append(connection, outcome.thread_id, number, [*last_events, last], **state)
    if checkpoint is not None:
        stored = {"thread_id": outcome.thread_id, "encoding": "json", "checkpoint": checkpoint}
        connection.execute(insert_or_replace(connection.dialect.name, checkpoints), stored)
    left = checkpoint or connection.scalar(_CHECKPOINT, {"thread": outcome.thread_id})
    history.keep(connection, outcome.thread_id, number, left)


def _earlier_attempt(connection: sa.Connection, retry_key: str, retry_digest: str) -> Receipt | None:
    lock(connection, f"retry {retry_key}")
    row = connection.execute(sa.select(turns).where(turns.c.retry_key == retry_key)).first()
    if row is not None and row.retry_digest != retry_digest:
        raise Invalid("That Idempotency-Key was already used for another message.", "key_reused")
    return None if row is None else _as_receipt(row)


def _as_receipt(row: sa.Row[Any]) -> Receipt:
    return Receipt(thread_id=row.thread_id, turn_id=row.id, number=row.number, first_event=row.first_event)
