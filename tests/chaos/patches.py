"""What the launcher can change in one service process. The product itself has no such switches."""

import os
import signal
import socket

import sqlalchemy as sa

from frontdesk.api import streams
from frontdesk.checkpoints import approvals, threads, turns
from frontdesk.cli import serve
from frontdesk.database import engine, presence
from frontdesk.database.tables import conversations as tables
from frontdesk.folder import data_folder
from frontdesk.graph import runner
from frontdesk.mcp_servers import serving
from frontdesk.toolbox.gate import Gate

FROZEN = "Freezing."


def no_write_keys():
    _replace(serving, "once", lambda work, key, call, write: write())


def no_conditional_decision():
    """Looks first and decides after, with no lock between. Only the numbering of turns still queues."""
    locked, enqueue = threads._LOCKED, turns.enqueue

    def numbered(connection, thread, *args, **columns):
        return enqueue(connection, connection.execute(locked, {"thread": thread.id}).one(), *args, **columns)

    _replace(threads, "_LOCKED", threads._ONE)
    end = tables.approvals.update().where(tables.approvals.c.id == sa.bindparam("approval"))
    _replace(
        approvals, "_END_IN_TIME", end.where(sa.bindparam("now") < tables.EXPIRY).returning(tables.approvals)
    )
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
    _around_writes(after=lambda: os.kill(os.getpid(), signal.SIGKILL))


def freezes_before_a_write():
    _around_writes(before=_freeze)


def freezes_after_a_write():
    _around_writes(after=_freeze)


def freezes_holding_a_lock():
    """Inside the transaction that ends a turn, which has the thread's row locked."""
    finish = turns.finish

    def frozen(*args):
        turns.finish = finish
        finish(*args)
        _freeze()

    _replace(turns, "finish", frozen)


def impatient():
    """Shortens the waits that a test would otherwise sit out."""
    _replace(streams, "KEEP_ALIVE_SECONDS", 0.1)
    _replace(presence, "_HEARTBEAT_SECONDS", 0.2)
    _replace(runner, "_DRAIN_SECONDS", 0.1)
    _replace(presence, "SILENT_SECONDS", 5)
    _replace(engine, "SILENT_SECONDS", 5)


def gives_up_after_one_death():
    _replace(runner, "_MOST_ATTEMPTS", 1)


def small_send_buffers():
    """The system would otherwise take megabytes on behalf of a reader who has stopped."""
    claim_port = serve.claim_port

    def claim_small(host, port):
        claimed = claim_port(host, port)
        claimed.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, 4096)
        return claimed

    _replace(serve, "claim_port", claim_small)


def _freeze():
    print(FROZEN, flush=True)
    signal.raise_signal(signal.SIGSTOP)


def _around_writes(before=None, after=None):
    send = Gate._send

    async def interrupted(gate, call, envelope):
        if not envelope.key:
            return await send(gate, call, envelope)
        Gate._send = send
        if before:
            before()
        outcome = await send(gate, call, envelope)
        if after:
            after()
        return outcome

    _replace(Gate, "_send", interrupted)


def _replace(owner, name, value):
    # After a renaming in the product, a patch must fail and not quietly do nothing.
    getattr(owner, name)
    setattr(owner, name, value)
