"""A file's rows, kept on disk so that they can be gone through again at flat memory."""

import pickle
from collections.abc import Iterator
from typing import IO, Generic, NamedTuple, TypeVar

from frontdesk.transfer.importing.remarks import Place

T = TypeVar("T")

_BATCH = 200


class Row(NamedTuple):
    place: Place
    cells: list[str]

    @property
    def filled(self) -> list[str]:
        return [text for cell in self.cells if (text := cell.strip())]

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""


class Spool(Generic[T]):
    """A list that only grows, in a temporary file that only this process has written."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self._offsets: list[int] = []
        self._latest: list[T] = []

    def __len__(self) -> int:
        return len(self._offsets) * _BATCH + len(self._latest)

    def append(self, item: T) -> None:
        self._latest.append(item)
        if len(self._latest) == _BATCH:
            self._offsets.append(self._file.seek(0, 2))
            pickle.dump(self._latest, self._file)
            self._latest = []

    def batches(self) -> Iterator[list[T]]:
        for offset in self._offsets:
            self._file.seek(offset)
            yield pickle.load(self._file)
        if self._latest:
            yield self._latest

    def __iter__(self) -> Iterator[T]:
        return (item for batch in self.batches() for item in batch)
