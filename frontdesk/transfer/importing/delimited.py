"""Reads CSV and its kin."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress

from frontdesk.transfer.importing.headers import names_a_field
from frontdesk.transfer.importing.remarks import Place, Unreadable
from frontdesk.transfer.importing.rows import Row

Lines = Iterable[tuple[int, str]]

ONE_COLUMN = "\uffff"
_SEPARATORS = ",\t;|，；"
_DECLARED = re.compile(r'"?sep=(.)"?[,;\t ]*\s*', re.IGNORECASE)
_FENCE = re.compile(r"```\w*\s*")
_LONGEST_CELL = 2_000_000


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
            rows.extend(row for row in rows_of(first, separator) if row.filled)
        if separator == ONE_COLUMN:
            return sum(names_a_field(row.cells[0]) for row in rows[:1]), 0.6
        widths = Counter(len(row.cells) for row in rows if len(row.cells) > 1)
        known = max((sum(map(names_a_field, row.cells)) for row in rows[:30] if row.cells[1:]), default=0)
        return known, max(widths.values(), default=0) / max(len(rows), 1)

    scores = {separator: fitness(separator) for separator in (*_SEPARATORS, ONE_COLUMN)}
    best = max(scores, key=scores.__getitem__)
    # A header that is no known word, above a column of sentences with a few commas in them.
    return best if scores[best][0] or any(best in line for _, line in first[:30]) else ONE_COLUMN


def rows_of(lines: Lines, separator: str) -> Iterator[Row]:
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
