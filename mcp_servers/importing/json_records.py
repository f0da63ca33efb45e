"""Reads JSON lines, and a JSON array of objects."""

import json
import re
from collections.abc import Iterable, Iterator
from typing import Any

from mcp_servers.importing.remarks import Place, Remarks, Unreadable
from mcp_servers.importing.rows import Row

_STARTS = re.compile(r'\s*+(```\w*\s*|(//|#).*\s*)*+(\[\s*)?(\{\s*["}]|\]\s*$)')
_LIST = re.compile(r'\s*\[|\s*\{[^\[]*?"(?<!"comments")\s*:\s*\[(?=\s*\{)')
_GAP = re.compile(r"[\s,]*")
_WHOLE = ("topics", "names", "comments")
"""Objects that are one field's value. Any other is spread over columns, as `reviewer.name`."""


def is_json(start: str) -> bool:
    return bool(_STARTS.match(start))


def rows_of(
    lines: Iterable[tuple[int, str]], start: str, headers: list[str], remarks: Remarks
) -> Iterator[Row]:
    """Adds each new key to `headers`. Only a file with one record on each line is read at flat memory."""
    columns: dict[str, int] = {}
    first = next((line for line in start.splitlines() if _holds_data(line)), "").rstrip(" ,")
    is_document = first.lstrip().startswith("[") or _is_wrapper(first) or first.strip() == "{"
    records = _in_document("".join(line for _, line in lines)) if is_document else _on_lines(lines, remarks)
    for number, record in records:
        if not isinstance(record, dict):
            remarks.problem(Unreadable("not_an_object", Place(number)))
            continue
        cells = dict(_flattened(record))
        for key in cells:
            if columns.setdefault(key, len(columns)) == len(headers):
                headers.append(key)
        yield Row(Place(number), [cells.get(key, "") for key in headers])


def _holds_data(line: str) -> bool:
    return bool(line.strip()) and not line.lstrip().startswith(("```", "//", "#"))


def _is_wrapper(line: str) -> bool:
    """As in `{"reviews": [{…}, {…}]}`."""
    return bool(re.match(r'\s*\{\s*"[^"]*"\s*:\s*\[\s*(\{|$)', line)) and bool(_LIST.match(line + "{"))


def _on_lines(lines: Iterable[tuple[int, str]], remarks: Remarks) -> Iterator[tuple[int, Any]]:
    for number, line in lines:
        if _holds_data(line):
            try:
                yield number, json.loads(line.strip().removesuffix(","), strict=False)
            except (ValueError, RecursionError) as error:
                remarks.problem(
                    Unreadable("bad_json", Place(number), cause=getattr(error, "msg", "too large"))
                )


def _in_document(text: str) -> Iterator[tuple[int, Any]]:
    decoder, opening = json.JSONDecoder(strict=False), _LIST.match(text)
    end, counted, number = opening.end() if opening else 0, 0, 1
    while (gap := _GAP.match(text, end)) and text[gap.end() : gap.end() + 1] != ("]" if opening else ""):
        number, counted = number + len(re.findall("\r\n?|\n", text[counted : gap.end()])), gap.end()
        try:
            record, end = decoder.raw_decode(text, counted)
        except (ValueError, RecursionError) as error:
            raise Unreadable("bad_json", Place(number), cause=getattr(error, "msg", "too large")) from None
        yield number, record


def _flattened(record: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, str]]:
    for key, value in record.items():
        if isinstance(value, dict) and key not in _WHOLE and not prefix:
            yield from _flattened(value, f"{key}.")
        elif value in (None, [], {}):
            yield prefix + key, ""
        else:
            yield prefix + key, value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
