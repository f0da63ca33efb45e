"""Reads JSON lines, and JSON documents: arrays of records, and objects that wrap them."""

import json
import re
from collections.abc import Generator, Iterator, Sequence
from itertools import chain
from typing import Any, NamedTuple

from frontdesk.transfer.importing.headers import names_a_field
from frontdesk.transfer.importing.remarks import Place, Remarks, Unreadable
from frontdesk.transfer.importing.rows import Row

Line = tuple[int, str]

_STARTS = re.compile(r'\s*+(```\w*\s*|(//|#).*\s*)*+(\[\s*)?(\{\s*["}]|\]\s*$)')
_GAP = re.compile(r"(?:[\s,]|```\w*|(?://|#)[^\r\n]*)*+")
_STRING_OR_LIST = re.compile(r'"(?:[^"\\]|\\.)*+"|(\[)\s*\{')
_LINE_END = re.compile("\r\n?|\n")
_DECODER = json.JSONDecoder(strict=False)
_SAMPLE = 50
_WHOLE = ("topics", "names", "comments")
"""Objects that are one field's value. Any other is spread over columns, as `reviewer.name`."""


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


def rows_of(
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
            lists.append(_List(name, found.start(), max(map(_fields_named, items[:_SAMPLE]))))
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
