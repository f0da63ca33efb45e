"""Writes a kind's records as a file that a spreadsheet opens, and that imports back unchanged."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from contextlib import closing
from datetime import datetime
from typing import IO, Any

from frontdesk.domain.errors import Invalid
from frontdesk.domain.text import json_line
from frontdesk.transfer.formulas import guarded
from frontdesk.transfer.interface import Format

Records = Iterable[dict[str, Any]]

_TIMES = ("created_at", "start_time", "end_time")
_WIDE = ("feedback", "issue_description", "reply", "comments", "topics")
_MOST_CHARACTERS, _MOST_ROWS = 32_767, 1_048_576
# XML has no place for these, so Excel writes them as _x000D_; and then that form itself needs escaping.
_NOT_XML = re.compile("[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")


def write(file: IO[bytes], format: Format, name: str, columns: list[str], records: Records) -> None:
    if format == "jsonl":
        file.writelines(f"{json_line(record)}\n".encode() for record in records)
    elif format == "csv":
        # Without the byte-order mark, Excel takes UTF-8 for the machine's old encoding.
        text = io.TextIOWrapper(file, "utf-8-sig", newline="")
        rows = csv.writer(text)
        rows.writerow(columns)
        rows.writerows(
            [guarded(each) if isinstance(each, str) else each for each in row]
            for row in _rows(columns, records)
        )
        text.detach()
    else:
        _write_workbook(file, name, columns, _rows(columns, records))


def _rows(columns: list[str], records: Records) -> Iterator[list[Any]]:
    return ([_flat(column, record[column]) for column in columns] for record in records)


def _flat(column: str, value: Any) -> Any:
    if not isinstance(value, dict | list):
        return value
    if (
        column == "topics"
        and isinstance(value, dict)
        and all(re.fullmatch(r"\w+( \w+)*", each) for each in value)
    ):
        return "; ".join(f"{topic}: {sentiment}" for topic, sentiment in value.items())
    return json_line(value) if value else None


def _write_workbook(file: IO[bytes], name: str, columns: list[str], rows: Iterator[list[Any]]) -> None:
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.styles import Font
    from openpyxl.utils import get_column_letter

    with closing(Workbook(write_only=True)) as book:
        sheet = book.create_sheet(name)
        sheet.freeze_panes = "A2"
        for number, column in enumerate(columns, 1):
            width = 60 if column in _WIDE else 20 if column in _TIMES else 16
            sheet.column_dimensions[get_column_letter(number)].width = width
        headers = [WriteOnlyCell(sheet, column) for column in columns]
        for header in headers:
            header.font = Font(bold=True)
        sheet.append(headers)

        def cell(column: str, value: Any, row: list[Any]) -> Any:
            if not value or not isinstance(value, str):
                return None if value == "" else value
            # Excel's times have no offset, so one that needs it stays text.
            if column in _TIMES and not (moment := datetime.fromisoformat(value)).tzinfo:
                return moment
            text = _NOT_XML.sub(lambda found: f"_x{ord(found[0]):04X}_", value)
            if len(text) > _MOST_CHARACTERS:
                raise _too_much(f"The {column} of {columns[0]} {row[0]} is longer than a cell can hold")
            written = WriteOnlyCell(sheet, text)
            written.data_type = "s"
            if guarded(value) != value:
                # So that it stays text even when somebody edits the cell.
                written.quotePrefix = True
            return written

        try:
            for number, row in enumerate(rows, 2):
                if number > _MOST_ROWS:
                    raise _too_much("There are more rows than a sheet can hold")
                sheet.append([cell(column, value, row) for column, value in zip(columns, row, strict=True)])
        finally:
            # Only saving removes openpyxl's own temporary file.
            book.save(file)


def _too_much(cause: str) -> Invalid:
    return Invalid(f"{cause}. Export as csv or jsonl.", "too_much_for_xlsx")
