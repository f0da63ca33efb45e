"""Opens a file as one table, and finds its header. Its bytes say which format; its name may lie."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice, zip_longest
from typing import IO

from frontdesk.transfer.importing.dates import is_date
from frontdesk.transfer.importing.fields import FIELDS, Likeness, likeness, names_a_field
from frontdesk.transfer.importing.json_files import is_json, json_rows
from frontdesk.transfer.importing.remarks import Place, Remarks, Unreadable
from frontdesk.transfer.importing.rows import Row
from frontdesk.transfer.importing.text_files import (
    ONE_COLUMN,
    csv_rows,
    find_encoding,
    find_separator,
    lines_of,
)
from frontdesk.transfer.importing.vocabulary import listed, squeezed
from frontdesk.transfer.interface import Choice, ImportOptions, ImportReport

_FIRST = 200
_EVERY_SHEET = "*"
_DEEPEST = 40
_VALUE = re.compile(r"[-+$€£¥]?[\d.,/: %-]*\d[\d.,/: %-]*|\S+@\S+\.\w+|[★☆⭐\ufe0f]+")
_MEAN = re.compile(r"\d+[.,](?![05]$)\d+")
_UNIT = re.compile(r'[(\[（].*[)\]）]|\{"ImportId".*|:?-+:?|[$€£¥%]')


@dataclass(frozen=True)
class Table:
    headers: list[str]
    """Complete only once the rows have been read, since any JSON record may bring a new key."""
    rows: Iterator[Row]


@dataclass(frozen=True)
class Header:
    cells: list[str]
    line: int
    last_line: int
    """Records start below it."""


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
    if is_json(start) or (not start.strip() and options.file_name.lower().endswith(".jsonl")):
        report.format, headers = "jsonl", list[str]()
        return Table(headers, json_rows(first, lines, headers, remarks))
    if start.lstrip()[:11].upper() == "BEGIN:VCARD":
        from frontdesk.transfer.importing.vcards import HEADERS, card_rows

        report.format = "vcard"
        if report.kind != "customers":
            raise Unreadable("other_kind", kind="customers", what=remarks.label("customers"))
        return Table(list(HEADERS), card_rows(chain(first, lines), remarks))
    if start.lstrip()[:14].lower().startswith(("<!doctype", "<html", "<?xml", "<table", "{\\rtf")):
        raise Unreadable("not_a_table")
    separator = find_separator(first, options.separator)
    report.format = "tsv" if separator == "\t" else "csv"
    report.separator = None if separator == ONE_COLUMN else separator
    header, rows = _below_header(csv_rows(chain(first, lines), separator), options.header_line)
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
    from frontdesk.transfer.importing.workbooks import read_workbook

    report.format, wanted = "xlsx", None if options.sheet == _EVERY_SHEET else options.sheet
    file.seek(0)
    names, sheets = read_workbook(file.read(), wanted)
    if wanted and not sheets:
        raise Unreadable("unknown_sheet", None, _choices(names), value=wanted)
    opened = {name: _below_header(iter(rows), options.header_line) for name, rows in sheets.items()}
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


def find_header(rows: Sequence[Row], line: int | None) -> Header:
    """`rows` are the first that are not empty. With no header, the columns have only their numbers."""
    at = (
        _likeliest(rows)
        if line is None
        else next((n for n, row in enumerate(rows) if row.place.line == line), None)
    )
    if at is None:
        if line:
            raise Unreadable("no_header_there", Place(line))
        return Header([""] * max((len(row.cells) for row in rows), default=0), 0, 0)
    cells, last = [cell.strip() for cell in rows[at].cells], at
    if at and len(rows[at - 1].filled) > 1 and _is_labels(rows[at - 1]):
        # A cell that is merged over both rows has its words in the upper one.
        cells = [cell or rows[at - 1].cell(column).strip() for column, cell in enumerate(cells)]
    while last + 1 < len(rows) and _is_subheader(cells, rows[last + 1], rows[last + 2 : last + 12]):
        last += 1
        cells = _joined(cells, rows[last].cells)
    return Header(cells, rows[at].place.line, rows[last].place.line)


def repeats(row: Row, header: Header) -> bool:
    """As where several exports were pasted into one file."""
    filled = row.filled
    return (
        len(filled) > 1
        and filled[0].lstrip("\ufeff") in header.cells
        and filled[1:] == [each for each in header.cells if each][1:]
    )


def is_total(row: Row, written: Sequence[int]) -> bool:
    """`written` are the columns in which "Average" may be somebody's verdict."""
    column, label = next((column, cell) for column, cell in enumerate(row.cells) if cell.strip())
    if len(label) > 40:
        return False
    word = re.sub(r"\d|rows|records|items", "", squeezed(label))
    is_verdict = column in written and not any(_MEAN.fullmatch(cell) for cell in row.filled)
    if word not in listed("totals") and (word not in listed("averages") or is_verdict):
        return False
    return all(
        cell.startswith("=")
        or (_VALUE.fullmatch(cell) and "@" not in cell and not is_date(cell))
        or squeezed(cell) in listed("totals")
        or squeezed(cell) in listed("averages")
        for cell in row.filled[1:]
    )


def _likeliest(rows: Sequence[Row]) -> int | None:
    is_one_column = sum(len(row.filled) > 1 for row in rows) <= len(rows) / 10
    found, most_named, width = None, 0, 0
    for at, row in enumerate(rows[:_DEEPEST]):
        if len(row.filled) < 2 and not is_one_column:
            continue
        # Notes above a header come as a label and a value; anything wider is the table itself.
        if not _is_labels(row):
            if min(len(row.filled), width) > 2:
                break
            continue
        named = sum(map(names_a_field, set(row.filled)))
        is_wider = width <= 2 < len(row.filled) and most_named < 2
        if found is None or named > most_named or is_wider:
            found, most_named, width = at, named, len(row.filled)
    # Labels that name nothing, below rows of values, are only a record without figures.
    if (
        found is not None
        and not most_named
        and any(len(row.filled) >= len(rows[found].filled) for row in rows[:found])
    ):
        return None
    return found


def _is_labels(row: Row) -> bool:
    values = sum(bool(_VALUE.fullmatch(cell)) or is_date(cell) for cell in row.filled)
    return values <= len(row.filled) // 8 or sum(map(names_a_field, row.filled)) > values + 1


def _is_subheader(cells: list[str], row: Row, below: Sequence[Row]) -> bool:
    if all(_UNIT.fullmatch(cell) for cell in row.filled) and len(cells) > 1:
        return not any(all(map(_UNIT.fullmatch, each.filled)) for each in below[1:])
    # Qualtrics writes codes, then the questions, then its own ids.
    if below and below[0].filled[0].startswith('{"ImportId"'):
        return True
    if not _is_labels(row) or len(cells) < 2:
        return False
    if any(squeezed(cell) in listed("subheaders") for cell in row.filled) and not row.cell(0).strip():
        return True
    known = sum(map(names_a_field, set(row.filled)))
    under_blanks = any(row.cell(column).strip() for column, cell in enumerate(cells) if not cell)
    has_gaps = any(cell and not row.cell(column).strip() for column, cell in enumerate(cells))
    differs = bool(below) and not any(map(_is_labels, below))
    return (known >= 2 and known > len(row.filled) / 2) or (
        differs and (known >= 2 or (under_blanks and has_gaps))
    )


def _joined(upper: list[str], lower: list[str]) -> list[str]:
    joined, group = [], ""
    for above, cell in zip_longest(upper, map(str.strip, lower), fillvalue=""):
        group = above or group
        if not cell or squeezed(cell) == squeezed(above) or cell.startswith(("{", ":", "-")):
            joined.append(above)
        elif squeezed(cell) in listed("subheaders"):
            joined.append(above or f"{group} - {cell}")
        elif (names_a_field(cell) or re.fullmatch(r"Q[\d_.]+", above)) and not _UNIT.fullmatch(cell):
            joined.append(cell)
        else:
            joined.append(
                f"{group} ({cell.strip('()[]（）')})"
                if _UNIT.fullmatch(cell)
                else f"{group} - {cell}".lstrip(" -")
            )
    return joined
