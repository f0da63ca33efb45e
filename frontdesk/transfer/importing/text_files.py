"""Reads the rows of a text file: CSV and its kin, or JSON."""

import codecs
import csv
import io
import json
import re
from collections import Counter
from collections.abc import Generator, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain
from typing import IO, Any, NamedTuple

from frontdesk.domain.text.decoding import encoding_of
from frontdesk.transfer.importing.fields import names_a_field
from frontdesk.transfer.importing.remarks import Place, Remarks, Unreadable
from frontdesk.transfer.importing.rows import Row

_UNDECODED = re.compile("[\udc80-\udcff]")
_CONTROL = re.compile("[\x00-\x08\x0e-\x19]")
Lines = Iterable[tuple[int, str]]
ONE_COLUMN = "\uffff"
_SEPARATORS = ",\t;|，；"
_DECLARED = re.compile(r'"?sep=(.)"?[,;\t ]*\s*', re.IGNORECASE)
_FENCE = re.compile(r"```\w*\s*")
_LONGEST_CELL = 2_000_000
Line = tuple[int, str]
_STARTS = re.compile(r'\s*+(```\w*\s*|(//|#).*\s*)*+(\[\s*)?(\{\s*["}]|\]\s*$)')
_GAP = re.compile(r"(?:[\s,]|```\w*|(?://|#)[^\r\n]*)*+")
_STRING_OR_LIST = re.compile(r'"(?:[^"\\]|\\.)*+"|(\[)\s*\{')
_LINE_END = re.compile("\r\n?|\n")
_DECODER = json.JSONDecoder(strict=False)
_ITEMS_LOOKED_AT = 50
_WHOLE = ("topics", "names", "comments")
"""Objects that are one field's value. Any other is spread over columns, as `reviewer.name`."""


def find_encoding(file: IO[bytes], given: str | None) -> str:
    if given:
        try:
            "".encode(given)
            io.TextIOWrapper(io.BytesIO(), given)
            return codecs.lookup(given).name
        except (LookupError, ValueError):
            raise Unreadable("unknown_encoding", value=given) from None
    file.seek(0)
    encoding = encoding_of(file)
    file.seek(0)
    start = file.read(4096).decode(encoding, errors="replace")
    if start.startswith("%PDF") or len(_CONTROL.findall(start)) > 2 + len(start) / 50:
        raise Unreadable("not_a_table")
    return encoding


def lines_of(file: IO[bytes], encoding: str) -> Iterator[tuple[int, str]]:
    """Each with its number and its own line end, which may be part of a quoted cell."""
    file.seek(0)
    text, number = io.TextIOWrapper(file, encoding, "surrogateescape", newline=""), 0
    try:
        for number, line in enumerate(text, 1):
            if _UNDECODED.search(line):
                raise Unreadable("undecodable", Place(number), encoding=encoding)
            yield number, line.lstrip("\ufeff") if number == 1 else line.removesuffix("\x1a")
    except UnicodeError:
        raise Unreadable("undecodable", Place(number + 1), encoding=encoding) from None
    finally:
        if not file.closed:
            text.detach()


def find_separator(first: Sequence[tuple[int, str]], given: str | None) -> str:
    """The one that shows the most known headers, and then the steadiest number of cells."""
    if given is not None:
        named = {"tab": "\t", "\\t": "\t", "none": ONE_COLUMN}.get(given.lower(), given)
        if len(named) != 1 or named in '"\r\n':
            raise Unreadable("bad_option", option="separator", value=given, form='";", tab, none')
        return named
    if first and (declared := _DECLARED.fullmatch(first[0][1])) and declared[1] != '"':
        return declared[1]

    def fitness(separator: str) -> tuple[int, float]:
        rows: list[Row] = []
        with suppress(Unreadable):
            rows.extend(row for row in csv_rows(first, separator) if row.filled)
        if separator == ONE_COLUMN:
            return sum(names_a_field(row.cells[0]) for row in rows[:1]), 0.6
        widths = Counter(len(row.cells) for row in rows if len(row.cells) > 1)
        known = max((sum(map(names_a_field, row.cells)) for row in rows[:30] if row.cells[1:]), default=0)
        return known, max(widths.values(), default=0) / max(len(rows), 1)

    scores = {separator: fitness(separator) for separator in (*_SEPARATORS, ONE_COLUMN)}
    best = max(scores, key=scores.__getitem__)
    # A header that is no known word, above a column of sentences with a few commas in them.
    return best if scores[best][0] or any(best in line for _, line in first[:30]) else ONE_COLUMN


def csv_rows(lines: Lines, separator: str) -> Iterator[Row]:
    """A row's place is the line on which it starts."""
    csv.field_size_limit(max(csv.field_size_limit(), _LONGEST_CELL))
    taken: list[tuple[int, str]] = []

    def feed() -> Iterator[str]:
        for number, line in lines:
            if taken or not (_FENCE.fullmatch(line) or (number == 1 and _DECLARED.fullmatch(line))):
                taken.append((number, line))
                yield line

    reader = csv.reader(feed(), delimiter=separator, skipinitialspace=separator != " ", strict=True)
    while True:
        taken.clear()
        try:
            cells = next(reader)
        except StopIteration:
            return
        except csv.Error:
            cells = _mended([line for _, line in taken], separator, Place(taken[0][0]))
        yield Row(Place(taken[0][0]), cells)


def _mended(lines: list[str], separator: str, place: Place) -> list[str]:
    """For a space after a closing quote, or a cell that only starts with one: `"Fresh" cake was stale`."""
    mark = re.escape(separator)
    record = "".join(lines).rstrip("\r\n")
    quoted = rf' *"((?:[^"]|"")*+)" *(?={mark}|\Z)'
    bare = rf'(?! *"[^"]*(?:\Z|[\r\n]))([^{mark}\r\n]*)(?={mark}|\Z)'
    cell, cells, start = re.compile(f"{quoted}|{bare}"), [], 0
    while start <= len(record):
        if not (found := cell.match(record, start)):
            raise Unreadable("open_quote", place)
        cells.append(found[2] if found[1] is None else found[1].replace('""', '"'))
        start = found.end() + 1
    return cells


class _Found(NamedTuple):
    start: int
    value: Any
    left_out_of: str | None = None
    """The name of its list, if that is not the one that holds the file's records."""


class _List(NamedTuple):
    name: str
    opening: int
    fields_named: int


def is_json(start: str) -> bool:
    return bool(_STARTS.match(start))


def json_rows(
    first: Sequence[Line], rest: Iterator[Line], headers: list[str], remarks: Remarks
) -> Iterator[Row]:
    """Adds each new key to `headers`. Only a file with one record on each line is read at flat memory."""
    columns: dict[str, int] = {}
    lines = chain(first, rest)
    records = (
        _on_lines(lines, remarks)
        if _is_json_lines(first)
        else _in_document("".join(line for _, line in lines), remarks)
    )
    for place, record in records:
        if not isinstance(record, dict):
            remarks.problem(Unreadable("not_an_object", place))
            continue
        cells = dict(_flattened(record))
        for key in cells:
            if columns.setdefault(key, len(columns)) == len(headers):
                headers.append(key)
        yield Row(place, [cells.get(key, "") for key in headers])


def _is_json_lines(first: Sequence[Line]) -> bool:
    lines = [line.strip() for _, line in first if _holds_data(line)]
    if len(lines) < 2 or not lines[0].startswith("{"):
        return False
    try:
        record, end = _decoded(lines[0], 0)
    except Unreadable:
        return False
    return not _wrapped_lists(record, lines[0], 0, end, is_alone=False)


def _holds_data(line: str) -> bool:
    return not _GAP.fullmatch(line)


def _on_lines(lines: Iterator[Line], remarks: Remarks) -> Iterator[tuple[Place, Any]]:
    for number, line in lines:
        if _holds_data(line):
            try:
                yield Place(number), _DECODER.decode(line.strip().removesuffix(","))
            except (ValueError, RecursionError) as error:
                remarks.problem(_bad_json(error, number))


def _in_document(text: str, remarks: Remarks) -> Iterator[tuple[Place, Any]]:
    number, counted = 1, 0
    for start, record, left_out_of in _records(text):
        number, counted = number + len(_LINE_END.findall(text, counted, start)), start
        if left_out_of is None:
            yield Place(number), record
        else:
            remarks.tally("other_lists", Place(number), value=left_out_of)


def _records(text: str) -> Iterator[_Found]:
    first = start = _past_gap(text, 0)
    while start < len(text):
        if text[start] == "[":
            end = yield from _items(text, start)
        else:
            value, end = _decoded(text, start)
            is_alone = start == first and _past_gap(text, end) == len(text)
            lists = _wrapped_lists(value, text, start, end, is_alone=is_alone)
            most = max((each.fields_named for each in lists), default=0)
            for name, opening, fields_named in lists:
                yield from _items(text, opening, left_out_of=name if fields_named < most else None)
            if not lists:
                yield _Found(start, value)
        start = _past_gap(text, end)


def _items(text: str, opening: int, left_out_of: str | None = None) -> Generator[_Found, None, int]:
    """Returns the offset at which the array ends."""
    start = _past_gap(text, opening + 1)
    while not text.startswith("]", start):
        item, end = _decoded(text, start)
        yield _Found(start, item, left_out_of)
        start = _past_gap(text, end)
    return start + 1


def _wrapped_lists(value: Any, text: str, start: int, end: int, *, is_alone: bool) -> list[_List]:
    """Those in `{"reviews": [{…}, {…}]}`. There are none in a record that has, say, a list of photos."""
    lists, name = [], ""
    while found := _STRING_OR_LIST.search(text, start, end):
        if found[1]:
            items, start = _decoded(text, found.start())
            lists.append(_List(name, found.start(), max(map(_fields_named, items[:_ITEMS_LOOKED_AT]))))
        else:
            name, start = _decoded(text, found.start())
    most, own = max((each.fields_named for each in lists), default=0), _fields_named(value)
    # With fields of its own it must be the whole file, and not one ticket with its comments.
    is_wrapper = (is_alone and most and "comments" not in value) if own else (is_alone or most)
    return lists if is_wrapper else []


def _fields_named(value: Any) -> int:
    fields = value.items() if isinstance(value, dict) else ()
    return sum(names_a_field(key) for key, each in fields if not isinstance(each, list | dict))


def _decoded(text: str, start: int) -> tuple[Any, int]:
    try:
        return _DECODER.raw_decode(text, start)
    except (ValueError, RecursionError) as error:
        number = 1 + len(_LINE_END.findall(text, 0, getattr(error, "pos", start)))
        raise _bad_json(error, number) from None


def _past_gap(text: str, start: int) -> int:
    gap = _GAP.match(text, start)
    return gap.end() if gap else start


def _bad_json(error: Exception, line: int) -> Unreadable:
    return Unreadable("bad_json", Place(line), cause=getattr(error, "msg", "too large"))


def _flattened(record: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, str]]:
    for key, value in record.items():
        if isinstance(value, dict) and key not in _WHOLE and not prefix:
            yield from _flattened(value, f"{key}.")
        elif value in (None, [], {}):
            yield prefix + key, ""
        else:
            yield prefix + key, value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
