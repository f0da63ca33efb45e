"""Writes a table as a list. Each row names its columns, so that it can be found and quoted alone."""

import re
from collections.abc import Iterator, Sequence
from itertools import count, islice, takewhile
from typing import NamedTuple

from frontdesk.mcp_servers.docs.formats.blocks import Block
from frontdesk.mcp_servers.docs.vocabulary import pattern

USUAL_COLUMN = pattern("usual_column")
_FIGURE = re.compile(r"[A-Z]{0,3}\W*\d")


class Cell(NamedTuple):
    text: str
    is_header: bool = False
    columns: int = 1
    rows: int = 1


Row = Sequence[Cell]


def table(written: Sequence[Row]) -> Iterator[Block]:
    rows = [row for row in _unmerged(written) if any(cell.text or cell.is_header for cell in row)]
    titles = list(takewhile(_is_one_cell, rows))
    yield from (Block(title[0].text) for title in titles)
    rows = rows[len(titles) :]
    names = [cell.text for cell in rows.pop(0)] if _has_header(rows) else []
    if lines := [f"- {line}" for row in rows if (line := _line(row, names))]:
        yield Block("\n".join(lines))


def _unmerged(rows: Sequence[Row]) -> Iterator[Row]:
    """A merged cell stands in every place that it covers."""
    placed: dict[int, Cell] = {}
    for row in rows:
        placed = {
            column: cell._replace(rows=cell.rows - 1) for column, cell in placed.items() if cell.rows > 1
        }
        for cell in row:
            free = (column for column in count() if column not in placed)
            placed |= dict.fromkeys(islice(free, cell.columns), cell)
        yield [placed[column] for column in sorted(placed)]


def _is_one_cell(row: Row) -> bool:
    return row[0].columns >= len(row)


def _has_header(rows: Sequence[Row]) -> bool:
    if not any(len(row) == len(rows[0]) for row in rows[1:]):
        return False
    # Two columns with no marked header are usually names and values, as are rows that start with one.
    first = rows[0]
    return first[-1].is_header or (
        len(first) > 2 and not first[0].is_header and could_name_columns([cell.text for cell in first])
    )


def could_name_columns(texts: Sequence[str]) -> bool:
    """True of "Item, 8 oz, 12 oz", and not of "Monday, 9:00, 17:00"."""
    return not texts[0] or bool(USUAL_COLUMN.fullmatch(texts[0])) or not any(map(_FIGURE.match, texts))


def _line(row: Row, names: Sequence[str]) -> str:
    if _is_one_cell(row):
        return row[0].text
    texts = [cell.text for cell in row]
    if any(names) and len(names) == len(row):
        named = zip(names, texts, strict=True)
        return "; ".join(f"{name}: {text}" if name else text for name, text in named if text)
    return (": " if len(row) == 2 else "; ").join(filter(None, texts))
