"""A file's rows, and each field's text in a row as the mapping and the options have it."""

import pickle
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import IO, Generic, NamedTuple, TypeVar

from frontdesk.domain.text import storable
from frontdesk.transfer.formulas import unguarded
from frontdesk.transfer.importing.fields import Field
from frontdesk.transfer.importing.remarks import Place, Unreadable
from frontdesk.transfer.importing.vocabulary import listed, squeezed
from frontdesk.transfer.interface import ImportOptions

T = TypeVar("T")

_BATCH = 200
ColumnMap = dict[Field, list[int]]
"""Several columns are joined, as a review's title and text, or a first and a last name."""
_DATABASE_NULLS = ("NULL", "\\N", "NaN", "nan", "#N/A")
_DASHES = "-–—/?"


class Row(NamedTuple):
    place: Place
    cells: list[str]

    @property
    def filled(self) -> list[str]:
        return [text for cell in self.cells if (text := cell.strip())]

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""


class Spool(Generic[T]):
    """A list that only grows, in a temporary file that only this process has written. Memory stays flat."""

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


@dataclass(frozen=True)
class Style:
    is_delimited: bool
    is_export: bool
    """Frontdesk wrote the file, so each cell means just what it says, down to its spaces."""
    has_name_halves: bool
    """The name's columns were found to be a first and a last name, in that order."""


class Cells:
    def __init__(
        self, fields: Sequence[Field], mapping: ColumnMap, style: Style, options: ImportOptions
    ) -> None:
        self.mapping, self.style = mapping, style
        self._fills = {
            field_named(fields, name): value
            for name, value in (split(each, "fill", "location=riverside") for each in options.fill)
        }
        self._replacements = {}
        for each in options.replace:
            name, colon, change = each.partition(":")
            written, equals, meant = change.rpartition("=")
            if not (colon and equals):
                raise Unreadable("bad_option", option="replace", value=each, form='"status:On ice=open"')
            self._replacements[field_named(fields, name), _key(written)] = meant.strip()
        self.fields = {field.name: field for field in fields if field in mapping or field in self._fills}

    def text(self, row: Row, name: str) -> str:
        if (field := self.fields.get(name)) is None:
            return ""
        parts = [
            text for column in self.mapping.get(field, ()) if (text := self._clean(row.cell(column), field))
        ]
        if field.shape == "name" and all("\u3400" <= part[0] <= "\u9fff" for part in parts):
            parts = ["".join(reversed(parts) if self.style.has_name_halves else parts)]
        text = ("\n" if field.shape in ("words", "comments") else " ").join(dict.fromkeys(parts))
        if self._replacements:
            text = self._replacements.get((field, _key(text)), text)
        return text or self._fills.get(field, "")

    def columns_of(self, *names: str) -> list[int]:
        return [
            column for field, columns in self.mapping.items() if field.name in names for column in columns
        ]

    def _clean(self, text: str, field: Field) -> str:
        text = str(storable((unguarded(text) if self.style.is_delimited else text).rstrip("\0")))
        if self.style.is_export:
            return text if field.shape in ("words", "name", "label") else text.strip()
        text = text.strip().replace("\r\n", "\n").replace("\r", "\n")
        if field.shape in ("words", "comments"):
            # "None" is somebody's answer; "(skipped)" is the survey's word for no answer.
            return (
                "" if text in _DATABASE_NULLS or (text.startswith(("(", "（")) and is_nothing(text)) else text
            )
        if field.shape == "name":
            return "" if text in (*_DATABASE_NULLS, "N/A", "-") else " ".join(text.split())
        return "" if is_nothing(text) else " ".join(text.split())


def is_nothing(text: str) -> bool:
    return len(text) < 20 and (
        not text.strip(_DASHES) or text in _DATABASE_NULLS or squeezed(text) in listed("nothing")
    )


def split(given: str, option: str, form: str) -> tuple[str, str]:
    name, equals, value = given.partition("=")
    if not equals:
        raise Unreadable("bad_option", option=option, value=given, form=form)
    return name.strip(), value.strip()


def find_field(fields: Sequence[Field], name: str) -> Field | None:
    """By its own name, or by any that a header might give it: `text`, `date`."""
    word = squeezed(name)
    return next((each for each in fields if squeezed(each.name) == word), None) or next(
        (each for each in fields if word in listed("headers", each.words, "names")), None
    )


def field_named(fields: Sequence[Field], name: str) -> Field:
    if found := find_field(fields, name):
        return found
    raise Unreadable("unknown_field", value=name, fields=", ".join(each.name for each in fields))


def _key(text: str) -> str:
    return " ".join(text.split()).casefold()
