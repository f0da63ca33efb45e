"""Sentences' vectors, and a file that keeps them. If it is read-only or damaged, that only costs time."""

import sqlite3
import sys
from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

Vectors: TypeAlias = "NDArray[np.float32]"

DIMENSIONS = 384
_WORTH_ANNOUNCING = 1000


def remembered(path: Path, texts: Sequence[str], encode: Callable[[Sequence[str]], Vectors]) -> Vectors:
    import numpy as np

    known = _recall(path, set(texts))
    if fresh := [text for text in dict.fromkeys(texts) if text not in known]:
        if len(fresh) > _WORTH_ANNOUNCING:
            print(f"Learning from {len(fresh):,} example sentences (only this once).", file=sys.stderr)
        found = {text: vector.tobytes() for text, vector in zip(fresh, encode(fresh), strict=True)}
        known |= found
        with suppress(sqlite3.Error), closing(_connect(path)) as store, store:
            store.executemany("INSERT OR IGNORE INTO vectors VALUES (?, ?)", found.items())
    joined = bytearray().join(known[text] for text in texts)
    return np.frombuffer(joined, np.float32).reshape(len(texts), DIMENSIONS)


def _recall(path: Path, texts: set[str]) -> dict[str, bytes]:
    with suppress(sqlite3.Error), closing(_connect(path)) as store, store:
        store.execute("BEGIN")
        query = "SELECT sentence, vector FROM vectors WHERE sentence = ?"
        return dict(row for text in texts for row in store.execute(query, (text,)))
    return {}


def _connect(path: Path) -> sqlite3.Connection:
    store = sqlite3.connect(path, timeout=30)
    store.execute("CREATE TABLE IF NOT EXISTS vectors (sentence TEXT PRIMARY KEY, vector BLOB NOT NULL)")
    return store
