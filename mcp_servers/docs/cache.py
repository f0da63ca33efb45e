"""Keeps the slow work between starts: each sentence's vector, and the text of each file but the lightest."""

import hashlib
import logging
import sqlite3
from collections.abc import Callable, Collection, Mapping
from contextlib import closing, suppress
from pathlib import Path
from typing import TypeVar

log = logging.getLogger(__name__)

T = TypeVar("T")

# Backup tools that follow https://bford.info/cachedir/ leave out a folder with this file.
_TAG = "Signature: 8a477f597d28d172789f06886806bc55\n# Frontdesk makes all of this again if it is deleted.\n"


def key_of(content: bytes) -> bytes:
    return hashlib.blake2b(content, digest_size=16).digest()


class Cache:
    """One that is damaged or cannot be written costs time, and nothing else."""

    def __init__(self, file: Path) -> None:
        self._file = file
        self._warned = False

    def get(self, keys: Collection[bytes]) -> dict[bytes, bytes]:
        query = "SELECT key, value FROM kept WHERE key = ?"
        return (
            self._use(lambda store: dict(row for key in keys for row in store.execute(query, (key,)))) or {}
        )

    def put(self, values: Mapping[bytes, bytes]) -> None:
        self._use(
            lambda store: store.executemany("INSERT OR REPLACE INTO kept VALUES (?, ?)", values.items())
        )

    def keep_only(self, keys: set[bytes]) -> None:
        def forget(store: sqlite3.Connection) -> None:
            unused = [row for row in store.execute("SELECT key FROM kept") if row[0] not in keys]
            store.executemany("DELETE FROM kept WHERE key = ?", unused)

        if self._file.exists():
            self._use(forget)

    def _use(self, work: Callable[[sqlite3.Connection], T]) -> T | None:
        try:
            if not self._file.exists():
                self._file.parent.mkdir(mode=0o700, exist_ok=True)
                (self._file.parent / "CACHEDIR.TAG").write_text(_TAG, encoding="ascii")
            with closing(sqlite3.connect(self._file, timeout=30)) as store, store:
                # What a removed document said must not linger in free pages.
                store.execute("PRAGMA secure_delete = ON")
                store.execute("PRAGMA synchronous = OFF")
                store.execute("CREATE TABLE IF NOT EXISTS kept (key BLOB PRIMARY KEY, value BLOB NOT NULL)")
                store.execute("BEGIN")
                return work(store)
        except (OSError, sqlite3.Error) as error:
            if getattr(error, "sqlite_errorcode", None) in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
                with suppress(OSError):
                    self._file.unlink()
            elif not self._warned:
                self._warned = True
                log.warning(
                    "%s cannot be used (%s), so each start reads every document again.", self._file, error
                )
            return None
