"""Reads an Excel workbook a row at a time."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta
from functools import cached_property
from itertools import islice
from typing import IO, Any

from openpyxl import load_workbook
from openpyxl.utils.escape import unescape

from frontdesk.transfer.importing.remarks import Place, Unreadable
from frontdesk.transfer.importing.rows import Row

# It warns of each style and extension that it would lose in saving, and we never save.
warnings.filterwarnings("ignore", module="openpyxl")


class Workbook:
    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        with _reading():
            self._written = load_workbook(file, read_only=True, keep_links=False)

    def sheets(self, *, hidden: bool) -> list[str]:
        return [each.title for each in self._written.worksheets if hidden or each.sheet_state == "visible"]

    def rows_of(self, sheet: str) -> Iterator[Row]:
        results, reached = None, 0
        with _reading():
            for number, cells in enumerate(_cells(self._written, sheet), 1):
                values = [cell.value for cell in cells]
                if formulas := [column for column, cell in enumerate(cells) if cell.data_type == "f"]:
                    results = results or _cells(self._computed, sheet)
                    computed, reached = next(islice(results, number - reached - 1, None)), number
                    for column in formulas:
                        values[column] = _result(values[column], computed[column])
                yield Row(Place(number, sheet), list(map(_text, values)))

    @cached_property
    def _computed(self) -> Any:
        return load_workbook(self._file, read_only=True, keep_links=False, data_only=True)


@contextmanager
def _reading() -> Iterator[None]:
    try:
        yield
    except Exception as error:  # openpyxl passes on whatever its zip and XML readers raise
        raise Unreadable("damaged_workbook", cause=error) from None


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
