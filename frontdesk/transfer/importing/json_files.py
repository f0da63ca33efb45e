"""Finds the records in JSON: one a line, in arrays, or in the objects that wrap those."""

import json
import re
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from typing import Any

from frontdesk.transfer.importing.fields import names_a_field
from frontdesk.transfer.importing.remarks import Place, Remarks, Unreadable
from frontdesk.transfer.importing.rows import Row

Line = tuple[int, str]

_STARTS = re.compile(r'\s*+(```\w*\s*|(//|#).*\s*)*+(\[\s*)?(\{\s*["}]|\]\s*$)')
_PIECE = re.compile(r'"(?:[^"\\]|\\.?)*+"?|[{}\n]|(```\w*|(?://|#).*|,(?=\s*+(?:[\]}]|\Z)))', re.ASCII)
"""A string, a brace or a line end; or what pasting leaves: a code fence, a comment, a last comma."""
_GAP = re.compile(r"[\s,]*")
_MOST_KEYS = 2000
_WHOLE = ("topics", "names", "comments")
"""Objects that are one field's value. Any other is spread over columns, as `reviewer.name`."""


class _Object(dict[str, Any]):
    line: int


def is_json(start: str) -> bool:
    return bool(_STARTS.match(start))


def json_rows(
    first: Sequence[Line], rest: Iterator[Line], headers: list[str], remarks: Remarks
) -> Iterator[Row]:
    """Adds each new key to `headers`. Only a file with a whole object on each line is read at flat memory."""
    known: set[str] = set()
    for line, record in _records(first, rest, remarks):
        if not isinstance(record, dict):
            remarks.problem(Unreadable("not_an_object", Place(line)))
            continue
        cells = dict(_flattened(record))
        headers += [key for key in cells if key not in known]
        known.update(cells)
        if len(headers) > _MOST_KEYS:
            raise Unreadable("too_many_keys", Place(line), most=_MOST_KEYS)
        yield Row(Place(line), [cells.get(key, "") for key in headers])


def _records(first: Sequence[Line], rest: Iterator[Line], remarks: Remarks) -> Iterator[tuple[int, Any]]:
    lines = chain(first, rest)
    values = _line_by_line(lines, remarks) if _is_json_lines(first) else _values(1, *(t for _, t in lines))
    ahead = list(islice(values, 2))
    for line, value in chain(ahead, values):
        lists = list(_lists(value))
        named = [max(map(_fields_named, items[:50])) for _, items in lists]
        most, is_alone = max(named, default=0), len(ahead) == 1
        # With fields of its own, a wrapper must be the whole file, and not one ticket with its comments.
        is_wrapper = (
            (is_alone and most and "comments" not in value) if _fields_named(value) else is_alone or most
        )
        if isinstance(value, list):
            yield from ((getattr(item, "line", line), item) for item in value)
        elif not (lists and is_wrapper):
            yield line, value
        else:
            for (name, items), count in zip(lists, named, strict=True):
                for item in items:
                    if count == most:
                        yield getattr(item, "line", line), item
                    else:
                        remarks.tally("other_lists", Place(getattr(item, "line", line)), value=name)


def _is_json_lines(first: Sequence[Line]) -> bool:
    try:
        return isinstance(next((value for line in first for _, value in _values(*line)), None), dict)
    except Unreadable:
        return False


def _line_by_line(lines: Iterator[Line], remarks: Remarks) -> Iterator[tuple[int, Any]]:
    for line in lines:
        try:
            yield from _values(*line)
        except Unreadable as cause:
            remarks.problem(cause)


def _values(first_line: int, *lines: str) -> Iterator[tuple[int, Any]]:
    """`json` gives no positions, but it builds objects in the order in which their braces close."""
    line, opened, closed = first_line, list[int](), list[int]()

    def noted(piece: re.Match[str]) -> str:
        nonlocal line
        line += piece[0].count("\n")
        if piece[0] == "{":
            opened.append(line)
        elif piece[0] == "}" and opened:
            closed.append(opened.pop())
        return "" if piece[1] else piece[0]

    def numbered(pairs: list[tuple[str, Any]]) -> _Object:
        (made := _Object(pairs)).line = next(starts)
        return made

    text = _PIECE.sub(noted, "\n".join(each.rstrip("\r\n") for each in lines))
    starts, decoder, end = iter(closed), json.JSONDecoder(strict=False, object_pairs_hook=numbered), 0
    while (gap := _GAP.match(text, end)) and gap.end() < len(text):
        try:
            value, end = decoder.raw_decode(text, gap.end())
        except (ValueError, RecursionError) as error:
            place = Place(first_line + getattr(error, "lineno", 1) - 1)
            raise Unreadable("bad_json", place, cause=getattr(error, "msg", "too large")) from None
        yield getattr(value, "line", first_line), value


def _lists(value: Any) -> Iterator[tuple[str, list[Any]]]:
    """Those of objects, at any depth, as in `{"result": {"reviews": [{…}]}}`."""
    for name, inner in value.items() if isinstance(value, dict) else ():
        if isinstance(inner, list) and inner and isinstance(inner[0], dict):
            yield name, inner
        yield from _lists(inner)


def _fields_named(value: Any) -> int:
    fields = value.items() if isinstance(value, dict) else ()
    return sum(names_a_field(key) for key, each in fields if not isinstance(each, list | dict))


def _flattened(record: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, str]]:
    for key, value in record.items():
        if isinstance(value, dict) and key not in _WHOLE and not prefix:
            yield from _flattened(value, f"{key}.")
        elif value in (None, [], {}):
            yield prefix + key, ""
        else:
            yield prefix + key, value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
