"""Turns sentences in any of fifty languages into vectors that lie close when their meanings do."""

import os
import re
import sqlite3
import sys
import threading
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from domain.errors import SetupError
from language import encoder_files

Vectors = NDArray[np.float32]

DIMENSIONS = 384
_MAX_CHARACTERS = 2048
"""The tokenizer keeps the first 128 tokens, so there is no use in giving it more."""
_BATCH = 32
_WORTH_ANNOUNCING = 1000
_WORKERS = min(os.cpu_count() or 1, 4)
# SQLite and the tokenizer refuse NUL and half a surrogate pair, and JSON can carry both.
_UNREADABLE = re.compile("[\x00\ud800-\udfff]")


class Encoder:
    """Cheap to make. Every method blocks, and may be called from any thread."""

    def __init__(self, cache_dir: Path | None = None) -> None:
        self.cache_dir = cache_dir or Path.home() / ".cache" / "frontdesk"
        self._loading = threading.Lock()
        self._tokenizer: Any = None
        self._model: Any = None

    def load(self) -> None:
        """Downloads and converts the model if this machine has not yet, then reads it into memory."""
        with self._loading:
            if self._model is not None:
                return
            folder = encoder_files.prepare(self.cache_dir)
            # Imported here, so that a start with a chat model does not wait for them.
            import ctranslate2
            from tokenizers import Tokenizer

            try:
                self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json")).compile()
                # A thread for each batch: splitting one batch over threads stalls on a busy machine.
                self._model = ctranslate2.Encoder(str(folder), inter_threads=_WORKERS, intra_threads=1)
            except Exception as error:  # tokenizers raises no narrower type
                raise SetupError(
                    f"The sentence encoder in {folder} cannot be read ({error}). "
                    "Delete that folder and start again."
                ) from error

    def encode(self, texts: Sequence[str]) -> Vectors:
        """One unit vector for each text."""
        vectors = np.empty((len(texts), DIMENSIONS), np.float32)
        if not len(texts):
            return vectors
        self.load()
        tokens = [self._tokenizer.encode(_readable(text)).ids for text in texts]
        by_length = sorted(range(len(texts)), key=lambda row: len(tokens[row]))
        batches = [by_length[start : start + _BATCH] for start in range(0, len(texts), _BATCH)]

        def run(batch: list[int]) -> None:
            states = np.asarray(self._model.forward_batch([tokens[row] for row in batch]).last_hidden_state)
            for row, padded in zip(batch, states, strict=True):
                vectors[row] = padded[: len(tokens[row])].mean(axis=0)

        if len(batches) == 1:
            run(batches[0])
        else:
            with ThreadPoolExecutor(_WORKERS) as pool:
                list(pool.map(run, batches))
        vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
        return vectors

    def encode_cached(self, texts: Sequence[str]) -> Vectors:
        """As `encode`, remembered on disk by sentence. For training sentences, never for people's words."""
        texts = [_readable(text) for text in texts]
        known = self._recall(set(texts))
        if fresh := [text for text in dict.fromkeys(texts) if text not in known]:
            if len(fresh) > _WORTH_ANNOUNCING:
                print(f"Learning from {len(fresh):,} example sentences (only this once).", file=sys.stderr)
            found = {text: vector.tobytes() for text, vector in zip(fresh, self.encode(fresh), strict=True)}
            known |= found
            with suppress(sqlite3.Error), closing(self._connect()) as store, store:
                store.executemany("INSERT OR IGNORE INTO vectors VALUES (?, ?)", found.items())
        joined = bytearray().join(known[text] for text in texts)
        return np.frombuffer(joined, np.float32).reshape(len(texts), DIMENSIONS)

    def _recall(self, texts: set[str]) -> dict[str, bytes]:
        # A cache that is read-only or damaged costs time, and nothing else.
        with suppress(sqlite3.Error), closing(self._connect()) as store, store:
            store.execute("BEGIN")
            query = "SELECT sentence, vector FROM vectors WHERE sentence = ?"
            return dict(row for text in texts for row in store.execute(query, (text,)))
        return {}

    def _connect(self) -> sqlite3.Connection:
        store = sqlite3.connect(self.cache_dir / f"{encoder_files.FOLDER}.vectors", timeout=30)
        store.execute("CREATE TABLE IF NOT EXISTS vectors (sentence TEXT PRIMARY KEY, vector BLOB NOT NULL)")
        return store


def _readable(text: str) -> str:
    return _UNREADABLE.sub(" ", text[:_MAX_CHARACTERS])
