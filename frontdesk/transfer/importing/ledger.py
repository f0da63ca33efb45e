"""Pairs a file's rows with the records that are here already, in a throw-away database on disk.

Each row and record has a few marks, the surest first. A record answers for one row only, so two equal rows
count twice, and a file that has grown adds just what is new.
"""

import sqlite3
from collections.abc import Iterable, Sequence
from typing import NamedTuple

Marks = Sequence[str | None]

_SCHEMA = """
    PRAGMA journal_mode = OFF;
    CREATE TABLE held (mark TEXT, record INTEGER, PRIMARY KEY (mark, record)) WITHOUT ROWID;
    CREATE TABLE marks (level INTEGER, row INTEGER, mark TEXT, PRIMARY KEY (level, row)) WITHOUT ROWID;
    CREATE TABLE pairs (row INTEGER PRIMARY KEY, record INTEGER UNIQUE);
    CREATE TABLE seen (field TEXT, value TEXT, line INTEGER, PRIMARY KEY (field, value)) WITHOUT ROWID;
    CREATE TABLE accounts (key TEXT, id INTEGER, name TEXT, email TEXT);
    CREATE INDEX accounts_by_key ON accounts (key, id);
"""


class Account(NamedTuple):
    id: int
    name: str
    email: str | None


class Ledger:
    def __init__(self) -> None:
        self._store = sqlite3.connect("")
        self._store.executescript(_SCHEMA)

    def close(self) -> None:
        self._store.close()

    def hold(self, record: int, marks: Iterable[str | None]) -> None:
        self._store.executemany(
            "INSERT OR IGNORE INTO held VALUES (?, ?)", [(each, record) for each in set(marks) if each]
        )

    def offer(self, row: int, marks: Marks) -> None:
        given = [(level, row, mark) for level, mark in enumerate(marks) if mark]
        self._store.executemany("INSERT INTO marks VALUES (?, ?, ?)", given)

    def pair(self) -> None:
        run = self._store.execute
        for row, mark in run(
            "SELECT row, mark FROM marks WHERE mark IN (SELECT mark FROM held) ORDER BY level, row"
        ):
            while self.record_of(row) is None:
                if not (held := run("SELECT record FROM held WHERE mark = ? LIMIT 1", (mark,)).fetchone()):
                    break
                run("DELETE FROM held WHERE mark = ? AND record = ?", (mark, *held))
                run("INSERT OR IGNORE INTO pairs VALUES (?, ?)", (row, *held))

    def record_of(self, row: int) -> int | None:
        found = self._store.execute("SELECT record FROM pairs WHERE row = ?", (row,)).fetchone()
        return found[0] if found else None

    def seen_before(self, field: str, value: str, line: int) -> int | None:
        """The line that had this value first, if this one is not it."""
        if self._store.execute("INSERT OR IGNORE INTO seen VALUES (?, ?, ?)", (field, value, line)).rowcount:
            return None
        query = "SELECT line FROM seen WHERE field = ? AND value = ?"
        return int(self._store.execute(query, (field, value)).fetchone()[0])

    def list_account(self, keys: Iterable[str], account: Account) -> None:
        self._store.executemany("INSERT INTO accounts VALUES (?, ?, ?, ?)", [(key, *account) for key in keys])

    def accounts(self, key: str) -> list[Account]:
        """The newest first."""
        query = "SELECT id, name, email FROM accounts WHERE key = ? ORDER BY id DESC LIMIT 20"
        return [Account(*each) for each in self._store.execute(query, (key,))]
