"""Reads a workbook or a CSV file as a spreadsheet program shows it: an FAQ, a price list or any table."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from datetime import date, datetime, time, timedelta
from decimal import ROUND_HALF_UP, Decimal
from itertools import pairwise
from typing import Any

from frontdesk.domain.spreadsheets import declared_separator, open_workbook, steadiness
from frontdesk.mcp_servers.docs.formats.blocks import (
    LOWEST_LEVEL,
    Block,
    is_question,
    is_title,
)
from frontdesk.mcp_servers.docs.formats.tables import USUAL_COLUMN, Cell, could_name_columns, table
from frontdesk.mcp_servers.docs.formats.text import plain_text
from frontdesk.mcp_servers.docs.sentences import unwrapped
from frontdesk.mcp_servers.docs.vocabulary import pattern

_MOST_UNPACKED_BYTES = 50_000_000
_QUESTION, _ANSWER, _UNNAMED = pattern("question_column"), pattern("answer_column"), pattern("unnamed_sheet")
_DIGITS = re.compile(r'"[^"]*"|\[[^]]*]|[\\_*].|(?P<digits>[#0?][#0?,]*(?:\.[#0?]+)?|General)|.')
"""The pieces of a number format, as in `[$€-407]#,##0.00" a day"`."""

_Row = Sequence[str]


def read_csv(content: bytes) -> list[Block]:
    text = plain_text(content)
    first, _, rest = text.partition("\n")
    declared = declared_separator(first)
    csv.field_size_limit(len(content))
    readings = (
        list(csv.reader(io.StringIO(rest if declared else text), delimiter=mark))
        for mark in declared or "\t;,|"
    )
    rows = max(readings, key=steadiness)
    return list(_blocks([[cell.strip() for cell in row] for row in rows]))


def read_workbook(content: bytes) -> list[Block]:
    book = open_workbook(content, _MOST_UNPACKED_BYTES, read_only=False, with_results=True)
    blocks: list[Block] = []
    for sheet in book.worksheets:
        if sheet.sheet_state == "visible" and (found := list(_blocks(_shown_rows(sheet)))):
            blocks += (
                found if _UNNAMED.fullmatch(sheet.title) and not blocks else [Block(sheet.title, 1), *found]
            )
    return blocks


def _shown_rows(sheet: Any) -> list[_Row]:
    # Not `iter_rows`, which makes a cell for every place up to the last one that was ever formatted.
    texts = {place: text for place, cell in sheet._cells.items() if (text := _shown(cell))}
    for merged in sheet.merged_cells.ranges:
        if (corner := (merged.min_row, merged.min_col)) in texts:
            texts |= dict.fromkeys(merged.cells, texts[corner])
    hidden = [each for each in sheet.column_dimensions.values() if each.hidden]
    columns = [
        column
        for column in sorted({column for _, column in texts})
        if not any(each.min <= column <= each.max for each in hidden)
    ]
    # A filter that was left on hides rows only from whoever was looking something up.
    is_filtered = bool(sheet.auto_filter.filterColumn)
    filled = {row for row, _ in texts}
    return [
        [texts.get((row, column), "") for column in columns]
        for row in sorted(filled | {row + 1 for row in filled})
        if is_filtered or not sheet.row_dimensions[row].hidden
    ]


def _shown(cell: Any) -> str:
    from openpyxl.utils.escape import unescape

    value = cell.value
    if value is None or cell.data_type == "e" or cell.font.strike or cell.number_format == ";;;":
        return ""
    if isinstance(value, datetime):
        return value.isoformat(" ", "minutes").removesuffix(" 00:00")
    if isinstance(value, time):
        return value.isoformat("minutes")
    if isinstance(value, timedelta):
        return "{}:{:02}".format(*divmod(round(value.total_seconds() / 60), 60))
    if isinstance(value, str | bool | date):
        return unescape(str(value)).replace("\r\n", "\n").strip()
    return _formatted(value, cell.number_format)


def _formatted(value: float, formats: str) -> str:
    """With its currency, unit or percent sign, without which a price says something else."""
    pieces = list(_DIGITS.finditer(formats.split(";")[0]))
    number = Decimal(f"{value:.15g}") * (100 if any(piece[0] == "%" for piece in pieces) else 1)
    digits = [piece[0] for piece in pieces if piece["digits"]]
    if len(digits) != 1:  # A fraction, a power of ten or a telephone number.
        return f"{value:.15g}"
    if digits[0] == "General":
        figure = f"{number:f}"
    else:
        whole, _, places = digits[0].partition(".")
        rounded = number.quantize(Decimal(10) ** -len(places), ROUND_HALF_UP)
        figure = format(rounded, ",f" if "," in whole else f"0{whole.count('0')}f")

    def written(piece: re.Match[str]) -> str:
        if piece["digits"]:
            return figure
        if piece[0].startswith("[$"):
            return piece[0][2:-1].partition("-")[0]
        return "" if piece[0][0] in "[_*" else piece[0].removeprefix("\\").strip('"')

    return "".join(map(written, pieces)).strip()


def _blocks(rows: Sequence[_Row]) -> Iterator[Block]:
    """A sheet may hold several tables, with titles and notes between them."""
    used = sorted({at for row in rows for at, text in enumerate(row) if text})
    header: _Row = []
    body: list[_Row] = []
    after_gap = is_first = True
    for written in rows:
        row = [written[at] if at < len(written) else "" for at in used]
        texts = list(dict.fromkeys(filter(None, row)))
        is_merged = len(texts) == 1 and sum(map(bool, row)) > 1
        if len(texts) == 1 and (is_first or after_gap or is_merged):
            yield from _records(header, body)
            body = []
            yield Block(texts[0], LOWEST_LEVEL if is_question(texts[0]) else 2 * is_title(texts[0]))
        elif texts and _is_header(row, is_first, after_gap):
            yield from _records(header, body)
            header, body = row, []
        elif header and not body and _divides(header, row):
            header = [" ".join(dict.fromkeys(filter(None, pair))) for pair in zip(header, row, strict=True)]
        elif texts and row != header:
            body.append(row)
        after_gap = not texts or (after_gap and len(texts) == 1)
        is_first &= len(texts) < 2
    yield from _records(header, body)


def _is_header(row: _Row, is_first: bool, after_gap: bool) -> bool:
    if not could_name_columns(row):
        return False
    named = {text for text in row if any(each.fullmatch(text) for each in (_QUESTION, _ANSWER, USUAL_COLUMN))}
    is_wide = sum(map(bool, row)) > 2 and not any(map(is_question, row[:2]))
    return len(named) > 1 or (bool(named) and (is_first or after_gap)) or (is_first and is_wide)


def _divides(header: _Row, row: _Row) -> bool:
    """Whether the row is a header's second line, as "Small, Large" is under one merged "Price"."""
    is_merged = any(name and name == following for name, following in pairwise(header))
    return is_merged and any(row) and row[0] in ("", header[0])


def _records(header: _Row, rows: Sequence[_Row]) -> Iterator[Block]:
    columns = range(len(rows[0]) if rows else 0)
    names = header or [""] * len(columns)
    asking = [
        at
        for at in columns
        if _QUESTION.fullmatch(names[at]) or sum(is_question(row[at]) for row in rows) > len(rows) / 2
    ]
    answers = [at for at in columns if _ANSWER.fullmatch(names[at])]
    if len(answers) != len(asking):
        asking = [at for at in asking if at + 1 in columns]
        answers = [at + 1 for at in asking]
    if not asking:
        cells = [[Cell(unwrapped(text.split("\n"))) for text in row] for row in rows]
        yield from table(
            [[Cell(unwrapped(name.split("\n")), True) for name in names], *cells] if rows else []
        )
        return
    # An FAQ, perhaps in several languages side by side.
    others = [at for at in columns if at not in (*asking, *answers)]
    for row in rows:
        # A first column of figures only numbers the rows.
        told = [at for at in others if row[at] and (at or not row[at].isdigit())]
        notes = [f"{names[at]}: {row[at]}" if names[at] else row[at] for at in told]
        for question, answer in zip(asking, answers, strict=True):
            if row[answer]:
                yield Block(unwrapped(row[question].split("\n")), LOWEST_LEVEL)
                yield Block("\n".join([row[answer], *notes]))
