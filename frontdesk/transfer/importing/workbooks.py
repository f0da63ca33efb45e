"""Reads an Excel workbook, in a process of its own, since a small one can swell to gigabytes."""

from collections.abc import Callable, Iterator
from datetime import datetime, timedelta
from functools import cache, partial
from itertools import islice
from typing import Any

from openpyxl.utils.escape import unescape

from frontdesk.domain.spreadsheets import open_workbook
from frontdesk.domain.untrusted import TooLarge, read_untrusted
from frontdesk.transfer.importing.remarks import Place, Unreadable
from frontdesk.transfer.importing.rows import Row

_MOST_UNPACKED_BYTES, _MOST_CHARACTERS = 200_000_000, 50_000_000

Sheets = dict[str, list[Row]]


def read_workbook(content: bytes, wanted: str | None) -> tuple[list[str], Sheets]:
    """Every sheet's name; and the rows of the `wanted` one, or else of all that are not hidden."""
    try:
        return read_untrusted(_read, content, wanted)
    except TooLarge:
        raise Unreadable("large_workbook") from None


def _read(content: bytes, wanted: str | None) -> tuple[list[str], Sheets]:
    opened = partial(open_workbook, content, _MOST_UNPACKED_BYTES, read_only=True)
    try:
        written, computed = opened(with_results=False), cache(partial(opened, with_results=True))
        sheets, characters = Sheets(), 0
        for sheet in written.worksheets:
            if sheet.title.lower() == wanted.lower() if wanted else sheet.sheet_state == "visible":
                rows = sheets[sheet.title] = []
                for row in _rows(written, computed, sheet.title):
                    rows.append(row)
                    # One long shared string can stand in every cell.
                    characters += sum(len(cell) + 1 for cell in row.cells)
                    if characters > _MOST_CHARACTERS:
                        raise MemoryError
        return [sheet.title for sheet in written.worksheets], sheets
    except MemoryError:
        raise
    except Exception as error:  # openpyxl passes on whatever its zip and XML readers raise
        raise Unreadable("damaged_workbook", cause=str(error)) from None


def _rows(written: Any, computed: Callable[[], Any], sheet: str) -> Iterator[Row]:
    results, reached = None, 0
    for number, cells in enumerate(_cells(written, sheet), 1):
        values = [cell.value for cell in cells]
        if formulas := [column for column, cell in enumerate(cells) if cell.data_type == "f"]:
            results = results or _cells(computed(), sheet)
            row, reached = next(islice(results, number - reached - 1, None)), number
            for column in formulas:
                values[column] = _result(values[column], row[column])
        while values and values[-1] is None:
            values.pop()
        if values:
            yield Row(Place(number, sheet), list(map(_text, values)))


def _cells(book: Any, name: str) -> Iterator[Any]:
    # Some programs declare a sheet to be one cell large.
    book[name].reset_dimensions()
    yield from book[name].iter_rows()


def _result(formula: Any, computed: Any) -> Any:
    """A comment that starts with "=" or "-" was taken for a formula, and has no result. Its words stay."""
    failed = computed.value == "#NAME?" or (computed.value is None and computed.data_type == "n")
    return getattr(formula, "text", formula) if failed else computed.value


def _text(value: Any) -> str:
    if isinstance(value, str):
        return unescape(value)
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, datetime):
        return (value + timedelta(milliseconds=2)).isoformat(" ", "seconds")
    return "" if value is None else str(value)
