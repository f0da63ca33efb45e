"""What a child process writes to standard error: read as it comes, so that a noisy one never blocks."""

import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TextIO

_KEPT_BYTES = 2000


class ChildErrors:
    def __init__(self) -> None:
        self._tail = b""

    @property
    def last_words(self) -> str:
        lines = self._tail.decode(errors="replace").strip().splitlines()
        return " ".join(" ".join(lines[-3:]).split())

    @contextmanager
    def pipe(self) -> Iterator[TextIO]:
        self._tail = b""
        reading, writing = os.pipe()
        threading.Thread(target=self._drain, args=[reading], daemon=True).start()
        with os.fdopen(writing, "w") as errors:
            yield errors

    def _drain(self, reading: int) -> None:
        while chunk := os.read(reading, 65_536):
            self._tail = (self._tail + chunk)[-_KEPT_BYTES:]
        os.close(reading)
