"""People in a conversation: asking for staff, their taking it over, their replies, and handing it back."""

from datetime import datetime, timedelta
from typing import Any

import sqlalchemy as sa

from frontdesk.checkpoints import events, threads, turns
from frontdesk.checkpoints.records import Message
from frontdesk.database import write_keys
from frontdesk.database.outbox import alert_staff, dismiss_alerts, publish
from frontdesk.database.tables import conversations
from frontdesk.domain.caller import Caller
from frontdesk.domain.errors import Conflict, Forbidden, Invalid

FORGOTTEN_AFTER = timedelta(minutes=30)
"""Staff who leave a message unanswered for this long have left, and the desk takes the thread back."""

_THREADS = conversations.threads
_NO_TURN = 0


def ask_for_staff(
    connection: sa.Connection, thread_id: str, turn_number: int, wait: timedelta, now: datetime
) -> None:
    """Asking again neither alerts again nor lengthens the wait."""
    await_answer(connection, thread_id, turn_number)
    thread = threads.locked(connection, thread_id)
    if thread is None or thread.staff_wanted_until is not None:
        return
    _change(connection, thread_id, staff_wanted_until=now + (FORGOTTEN_AFTER if thread.taken_by else wait))
    if thread.taken_by is None:
        words = threads.last_said(connection, thread_id)
        alert_staff(connection, "handover", made_by=thread.owner, now=now, thread_id=thread_id, words=words)


def await_answer(connection: sa.Connection, thread_id: str, turn_number: int) -> None:
    """Keeps the thread in the inbox until staff answer that turn's message, whoever has the thread."""
    _change(connection, thread_id, unanswered_turn=turn_number)


def stop_waiting(connection: sa.Connection, thread_id: str) -> None:
    _change(connection, thread_id, staff_wanted_until=None, unanswered_turn=None)


def dismiss(connection: sa.Connection, staff: Caller, thread_id: str, now: datetime) -> None:
    """The message needs no answer."""
    stop_waiting(connection, _for_staff(connection, staff, thread_id).id)
    dismiss_alerts(connection, now, thread_id=thread_id, kind="handover")


def take_over(connection: sa.Connection, staff: Caller, thread_id: str, now: datetime) -> None:
    """It may be taken from a colleague, who may have gone home."""
    _give_to(connection, _for_staff(connection, staff, thread_id), staff.id, now)


def hand_back(connection: sa.Connection, staff: Caller, thread_id: str, now: datetime) -> None:
    _give_to(connection, _for_staff(connection, staff, thread_id), None, now)


def reply(
    connection: sa.Connection, staff: Caller, thread_id: str, text: str, retry_key: str | None, now: datetime
) -> Message:
    """To answer someone who waits for staff is to take their thread over."""
    thread = _for_staff(connection, staff, thread_id)
    if retry_key is not None and (
        sent_at := _sent_before(connection, staff, retry_key, thread_id, text, now)
    ):
        return Message(role="staff", author=staff.id, content=text, created_at=sent_at)
    if thread.staff_wanted_until is not None:
        _give_to(connection, thread, thread.taken_by or staff.id, now)
    stop_waiting(connection, thread_id)
    return post(connection, thread, text, now, author=staff.id)


def post(
    connection: sa.Connection,
    thread: sa.Row[Any],
    text: str,
    now: datetime,
    *,
    author: str | None,
    about: dict[str, int] | None = None,
) -> Message:
    """Adds a message from staff's side to a locked thread, and leaves the thread with whoever has it."""
    threads.add_message(connection, thread.id, thread.last_turn, "staff", text, now, author, about)
    message = Message(role="staff", author=author, content=text, created_at=now)
    said = message.model_dump(mode="json", exclude={"turn_id", "sources"})
    # From here on a typed "yes" answers this, and no longer the desk's last question.
    state = {"showing": None, "updated_at": now, "unread": thread.unread + 1}
    events.append(connection, thread.id, _NO_TURN, [("message", said)], **state)
    publish(connection, "staff.replied", {"thread_id": thread.id, **said}, thread_id=thread.id, now=now)
    return message


def post_once(
    connection: sa.Connection,
    staff: Caller,
    thread_id: str,
    text: str,
    about: dict[str, int],
    now: datetime,
) -> None:
    """The one reply on a record. The thread may have been erased since."""
    thread = threads.locked(connection, thread_id)
    key = " ".join(f"{name.removesuffix('_id')} {number}" for name, number in about.items())
    if thread is not None and not _sent_before(connection, staff, key, thread_id, text, now):
        post(connection, thread, text, now, author=staff.id, about=about)


def overdue(connection: sa.Connection, now: datetime) -> list[str]:
    query = sa.select(_THREADS.c.id).where(_THREADS.c.staff_wanted_until <= now)
    return list(connection.scalars(query.limit(100)))


def give_up(connection: sa.Connection, thread_id: str, now: datetime) -> None:
    """Nobody came. Queues the turn in which the desk offers to take a message."""
    thread = threads.locked(connection, thread_id)
    if thread is not None and thread.staff_wanted_until is not None and thread.staff_wanted_until <= now:
        _give_to(connection, thread, None, now)
        if thread.taken_by is None:
            stop_waiting(connection, thread_id)  # Its alert stays in the inbox.
        turns.enqueue(connection, thread, Caller.from_key(thread.owner), now)


def _for_staff(connection: sa.Connection, staff: Caller, thread_id: str) -> sa.Row[Any]:
    thread = threads.find(connection, staff, thread_id, to_change=True)
    if not staff.is_staff:
        raise Forbidden("Only staff may do that.")
    if thread.owner == staff.key:
        raise Conflict("This is your own thread. Write in it through /chat.", "own_thread")
    return thread


def _give_to(connection: sa.Connection, thread: sa.Row[Any], name: str | None, now: datetime) -> None:
    is_owed = name is not None and thread.unanswered_turn is not None
    _change(connection, thread.id, staff_wanted_until=now + FORGOTTEN_AFTER if is_owed else None)
    if name is not None:
        dismiss_alerts(connection, now, thread_id=thread.id, kind="handover")
    if thread.taken_by != name:
        _change(connection, thread.id, taken_by=name, showing=None, updated_at=now)
        events.append(connection, thread.id, _NO_TURN, [("handover", {"taken_by": name})])


def _sent_before(
    connection: sa.Connection, staff: Caller, retry_key: str, thread_id: str, text: str, now: datetime
) -> datetime | None:
    key, digest = staff.scoped(f"reply {retry_key}"), write_keys.fingerprint(thread_id, text)
    if (row := write_keys.earlier(connection, key)) is None:
        write_keys.keep(connection, key, digest, staff, {}, now)
    elif row.digest != digest:
        raise Invalid("That Idempotency-Key was already used for another message.", "key_reused")
    return None if row is None else row.created_at


def _change(connection: sa.Connection, thread_id: str, **values: Any) -> None:
    connection.execute(_THREADS.update().where(_THREADS.c.id == thread_id), values)
