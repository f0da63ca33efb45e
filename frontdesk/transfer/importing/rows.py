"""A file's rows, and each field's text in a row as the mapping and the options have it."""

import pickle
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import IO, Generic, NamedTuple, TypeVar

from frontdesk.domain.text import storable
from frontdesk.transfer.formulas import unguarded
from frontdesk.transfer.importing.fields import NAME_PARTS, Field, rank
from frontdesk.transfer.importing.remarks import Place, Unreadable
from frontdesk.transfer.importing.vocabulary import listed, squeezed
from frontdesk.transfer.interface import ImportOptions

T = TypeVar("T")

_BATCH = 200
ColumnMap = dict[Field, list[int]]
"""Several columns are joined, as a review's title and text. Of addresses or numbers, a row's first counts."""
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
    headers: Sequence[str]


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
        self._name_parts = {
            column: next((part for part in NAME_PARTS if rank(style.headers[column], part) is not None), None)
            for field, columns in mapping.items()
            for column in columns
            if field.shape == "name"
        }

    def text(self, row: Row, name: str) -> str:
        if (field := self.fields.get(name)) is None:
            return ""
        parts = {
            column: text
            for column in self.mapping.get(field, ())
            if (text := self._clean(row.cell(column), field))
        }
        if field.shape == "name":
            text = self._name(parts)
        elif field.shape in ("email", "phone"):
            # Google's contacts put all of one kind in a cell.
            text = next(iter(parts.values()), "").partition(":::")[0].strip()
        else:
            text = ("\n" if field.shape in ("words", "comments") else " ").join(dict.fromkeys(parts.values()))
        if self._replacements:
            text = self._replacements.get((field, _key(text)), text)
        return text or self._fills.get(field, "")

    def columns_of(self, *names: str) -> list[int]:
        return [
            column for field, columns in self.mapping.items() if field.name in names for column in columns
        ]

    def _name(self, parts: dict[int, str]) -> str:
        """Its halves if the row has any; else the whole name; else the company's."""
        named = {self._name_parts[column]: text for column, text in parts.items()}
        first, last, whole = named.get("first_name"), named.get("last_name"), named.get("name")
        if whole and last and "first_name" not in self._name_parts.values():
            # Beside "Surname", "Name" may be either the first name or the whole one.
            first = None if last in whole and last != whole else whole
        halves = [half for half in (first, last) if half]
        if None in named or len(named) < len(parts):
            words = list(dict.fromkeys(parts.values()))
        elif whole and len(halves) < 2 and all(half in whole for half in halves):
            words = [whole]
        else:
            words = halves or list(parts.values())
        if all("\u3400" <= word[0] <= "\u9fff" for word in words):
            return "".join(reversed(words) if words is halves else words)
        return " ".join(words)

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
        if field.name == "assignee" and squeezed(text) in listed("nobody"):
            return ""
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
