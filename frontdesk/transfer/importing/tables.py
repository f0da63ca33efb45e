"""Opens a file of any format as one table. Its bytes say which format; its name may lie."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, islice
from typing import IO

from frontdesk.domain.interfaces.transfers import Choice, ImportOptions, ImportReport
from frontdesk.transfer.importing import delimited, json_records
from frontdesk.transfer.importing.fields import FIELDS
from frontdesk.transfer.importing.headers import Likeness, likeness
from frontdesk.transfer.importing.layout import Header, find_header, repeats
from frontdesk.transfer.importing.remarks import Remarks, Unreadable
from frontdesk.transfer.importing.rows import Row
from frontdesk.transfer.importing.text_lines import find_encoding, lines_of

_FIRST = 200
_EVERY_SHEET = "*"


@dataclass(frozen=True)
class Table:
    headers: list[str]
    """Complete only once the rows have been read, since any JSON record may bring a new key."""
    rows: Iterator[Row]


def open_table(file: IO[bytes], options: ImportOptions, report: ImportReport, remarks: Remarks) -> Table:
    """Says in the report how it read the file."""
    file.seek(0)
    magic = file.read(4)
    if magic == b"PK\x03\x04":
        return _in_workbook(file, options, report, remarks)
    if magic == b"\xd0\xcf\x11\xe0":
        raise Unreadable("old_workbook")
    report.encoding = find_encoding(file, options.encoding)
    lines = lines_of(file, report.encoding)
    first = list(islice(lines, _FIRST))
    start = "".join(line for _, line in first)
    # An export of no records is an empty file.
    if json_records.is_json(start) or (not start.strip() and options.file_name.lower().endswith(".jsonl")):
        report.format, headers = "jsonl", list[str]()
        return Table(headers, json_records.rows_of(first, lines, headers, remarks))
    if start.lstrip()[:14].lower().startswith(("<!doctype", "<html", "<?xml", "<table", "{\\rtf")):
        raise Unreadable("not_a_table")
    separator = delimited.find_separator(first, options.separator)
    report.format = "tsv" if separator == "\t" else "csv"
    report.separator = None if separator == delimited.ONE_COLUMN else separator
    header, rows = _below_header(delimited.rows_of(chain(first, lines), separator), options.header_line)
    if not header.cells:
        raise Unreadable("empty_file")
    report.header_line = header.line
    return Table(header.cells, rows)


def _below_header(rows: Iterator[Row], line: int | None) -> tuple[Header, Iterator[Row]]:
    filled = (row for row in rows if any(map(str.strip, row.cells)))
    first = list(islice(filled, _FIRST + (line or 0)))
    header = find_header(first, line)
    below = (row for row in chain(first, filled) if row.place.line > header.last_line)
    return header, (row for row in below if not repeats(row, header))


def _in_workbook(file: IO[bytes], options: ImportOptions, report: ImportReport, remarks: Remarks) -> Table:
    from frontdesk.transfer.importing.workbooks import Workbook

    report.format, book = "xlsx", Workbook(file)
    if options.sheet in (None, _EVERY_SHEET):
        names = book.sheets(hidden=False)
    elif not (
        names := [each for each in book.sheets(hidden=True) if each.lower() == str(options.sheet).lower()]
    ):
        raise Unreadable("unknown_sheet", None, _choices(book.sheets(hidden=True)), value=options.sheet)
    opened = {name: _below_header(book.rows_of(name), options.header_line) for name in names}
    headers = {name: header for name, (header, _) in opened.items() if header.cells}
    if not headers:
        raise Unreadable("empty_file")
    chosen = _fittest(headers, report)
    if len(chosen) > 1:
        are_alike = len({"\t".join(headers[name].cells).rstrip() for name in chosen}) == 1
        if options.sheet != _EVERY_SHEET or not are_alike:
            every = Choice(option="sheet", value=_EVERY_SHEET, label=remarks.label("every_sheet"))
            raise Unreadable("which_sheet", None, [*_choices(chosen), *[every] * are_alike])
    if left := [name for name in headers if name not in chosen]:
        remarks.note("other_sheets", _choices(left), sheets=", ".join(left))
    report.sheet, report.header_line = ", ".join(chosen), headers[chosen[0]].line
    return Table(headers[chosen[0]].cells, chain.from_iterable(opened[name][1] for name in chosen))


def _fittest(headers: dict[str, Header], report: ImportReport) -> list[str]:
    """The sheets whose headers name the most of this kind's fields."""
    fields = FIELDS[report.kind]

    def fitness(name: str) -> tuple[bool, int]:
        cells = headers[name].cells
        named = [
            each for each in fields if any(likeness(cell, each.words) >= Likeness.PART for cell in cells)
        ]
        return any(each.required for each in named), len(named)

    scores = {name: fitness(name) for name in headers}
    return [name for name in headers if scores[name] == max(scores.values())]


def _choices(sheets: list[str]) -> list[Choice]:
    return [Choice(option="sheet", value=name, label=name) for name in sheets]
