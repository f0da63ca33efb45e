"""Writes to third-party servers. Each is marked before it is sent, so that none is ever sent twice."""

from datetime import datetime, timedelta
from typing import Any, Literal

import sqlalchemy as sa
from pydantic import BaseModel, Field

from frontdesk.checkpoints.paging import Page, page
from frontdesk.database.engine import lock
from frontdesk.database.outbox import alert_staff, dismiss_alerts
from frontdesk.database.tables.conversations import outside_writes
from frontdesk.domain.caller import Caller
from frontdesk.domain.calls import Call, Outcome
from frontdesk.domain.errors import Conflict, Missing

NO_ANSWER = {
    "code": "no_answer",
    "error": "It was sent, and no answer came. It may or may not have happened.",
}


class UnknownWrite(BaseModel):
    id: str = Field(validation_alias="key", description="The approval's id, if it had one.")
    server: str
    tool: str
    args: dict[str, Any]
    caller: str
    created_at: datetime


def earlier(connection: sa.Connection, key: str, call: Call) -> Outcome | None:
    """How the write with this key ended, if it was begun. One that was cut off is unknown from now on."""
    row = _locked(connection, key)
    return None if row is None else _ending(connection, row, call)


def start(connection: sa.Connection, key: str, call: Call, caller: Caller, now: datetime) -> Outcome | None:
    """None means: send it."""
    if (first := _locked(connection, key)) is None:
        row = {
            "key": key,
            **call.model_dump(exclude={"answers"}),
            "caller": caller.key,
            "status": "started",
            "created_at": now,
        }
        connection.execute(outside_writes.insert(), row)
        return None
    if (first.server, first.tool, first.args) != (call.server, call.tool, call.args):
        reused = Conflict("That write key was already used with other arguments.", "key_reused")
        return Outcome.of(call, "failed", {"error": str(reused), **reused.cause})
    return _ending(connection, first, call)


def finish(connection: sa.Connection, key: str, outcome: Outcome) -> None:
    ended = {"status": outcome.status, "result": outcome.result}
    change = outside_writes.update().where(outside_writes.c.key == key)
    row = connection.execute(change.returning(outside_writes), ended).first()
    if row is not None and outcome.status == "unknown":
        facts = {"write_id": key, "tool": outcome.name, "once": f"write {key}"}
        alert_staff(connection, "unknown_write", made_by=row.caller, now=row.created_at, **facts)


def unknown(
    connection: sa.Connection, now: datetime, seconds: float, after: str | None, limit: int
) -> Page[UnknownWrite]:
    def as_write(row: sa.Row[Any]) -> UnknownWrite:
        return UnknownWrite.model_validate(row._asdict())

    query = sa.select(outside_writes).where(unsettled(now, seconds))
    return page(
        connection, query, (outside_writes.c.created_at, outside_writes.c.key), as_write, after, limit
    )


def count_unknown(connection: sa.Connection, now: datetime, seconds: float) -> int:
    return connection.execute(sa.select(sa.func.count()).where(unsettled(now, seconds))).scalar_one()


def settle(
    connection: sa.Connection,
    key: str,
    found: Literal["done", "failed"],
    staff: Caller,
    now: datetime,
    seconds: float,
) -> None:
    """Records what staff found when they looked. It sends nothing."""
    result = (
        {"text": "Staff confirmed it."}
        if found == "done"
        else {"error": "Staff found that it did not happen."}
    )
    change = outside_writes.update().where(outside_writes.c.key == key, unsettled(now, seconds))
    if not connection.execute(change, {"status": found, "result": result, "settled_by": staff.key}).rowcount:
        raise Missing("No write with that id has an unknown outcome.", "unknown_write")
    dismiss_alerts(connection, now, once=f"write {key}")


def unsettled(now: datetime, seconds: float) -> sa.ColumnElement[bool]:
    """Also one whose turn was cancelled or erased while it was under way, and so never came back to it."""
    long_ago = outside_writes.c.created_at < now - timedelta(seconds=2 * seconds)
    return sa.or_(
        outside_writes.c.status == "unknown", sa.and_(outside_writes.c.status == "started", long_ago)
    )


def _locked(connection: sa.Connection, key: str) -> sa.Row[Any] | None:
    lock(connection, f"write {key}")
    return connection.execute(sa.select(outside_writes).where(outside_writes.c.key == key)).first()


def _ending(connection: sa.Connection, row: sa.Row[Any], call: Call) -> Outcome:
    if row.status == "started":
        finish(connection, row.key, outcome := Outcome.of(call, "unknown", NO_ANSWER))
        return outcome
    return Outcome.of(call, row.status, row.result)
