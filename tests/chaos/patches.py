"""What the launcher can change in one service process. The product itself has no such switches."""

import os
import signal

import sqlalchemy as sa

from api import streams
from checkpoints import approvals, threads, turns
from database import engine, presence
from frontdesk import data_folder
from mcp_servers import server
from toolbox.gate import Gate


def no_write_keys():
    _replace(server, "once", lambda work, key, call, write: write())


def no_conditional_decision():
    """Looks first and decides after, with no lock between. Only the numbering of turns still queues."""
    locked, enqueue = threads._LOCKED, turns.enqueue

    def numbered(connection, thread, *args, **columns):
        return enqueue(connection, connection.execute(locked, {"thread": thread.id}).one(), *args, **columns)

    _replace(threads, "_LOCKED", threads._ONE)
    _replace(approvals, "_IS_PENDING", sa.true())
    _replace(turns, "enqueue", numbered)


def no_overlap_constraint():
    migrate = data_folder.migrate

    def migrate_and_drop(database):
        migrate(database)
        with database.transaction() as connection:
            if database.is_sqlite:
                connection.exec_driver_sql("DROP TRIGGER IF EXISTS bookings_overlap_on_insert")
            else:
                connection.exec_driver_sql("ALTER TABLE bookings DROP CONSTRAINT IF EXISTS bookings_overlap")

    _replace(data_folder, "migrate", migrate_and_drop)


def dies_after_a_write():
    _around_writes(after=signal.SIGKILL)


def freezes_before_a_write():
    _around_writes(before=signal.SIGSTOP)


def freezes_after_a_write():
    _around_writes(after=signal.SIGSTOP)


def freezes_holding_a_lock():
    """Inside the transaction that ends a turn, which has the thread's row locked."""
    finish, pending = turns.finish, [signal.SIGSTOP]

    def frozen(*args):
        finish(*args)
        if pending:
            signal.raise_signal(pending.pop())

    _replace(turns, "finish", frozen)


def impatient():
    """Shortens the waits that a test would otherwise sit out."""
    _replace(streams, "KEEP_ALIVE_SECONDS", 0.1)
    _replace(presence, "_HEARTBEAT_SECONDS", 0.2)
    _replace(presence, "SILENT_SECONDS", 3)
    _replace(engine, "SILENT_SECONDS", 3)


def _around_writes(before=None, after=None):
    send = Gate._send

    async def interrupted(gate, call, envelope):
        if not envelope.key:
            return await send(gate, call, envelope)
        Gate._send = send
        if before:
            os.kill(os.getpid(), before)
        outcome = await send(gate, call, envelope)
        if after:
            os.kill(os.getpid(), after)
        return outcome

    _replace(Gate, "_send", interrupted)


def _replace(owner, name, value):
    # After a renaming in the product, a patch must fail and not quietly do nothing.
    getattr(owner, name)
    setattr(owner, name, value)
