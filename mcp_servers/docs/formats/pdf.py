"""Reads a PDF, which holds only letters and where they stand, back into headings, paragraphs and tables."""

import io
import logging
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from statistics import median_low
from typing import Any

from frontdesk.mcp_servers.docs.formats.blocks import LOWEST_LEVEL, Block, Unreadable, is_question
from frontdesk.mcp_servers.docs.formats.tables import Cell, Row, table
from frontdesk.mcp_servers.docs.sentences import is_item, length, unwrapped
from frontdesk.mcp_servers.docs.vocabulary import LANGUAGES

_PAGE_NUMBER = re.compile(
    f"[-– ]*(?:{'|'.join(each.page_number for each in LANGUAGES)})[-– ]*", re.IGNORECASE
)
_UNMAPPED = re.compile(r"\(cid:\d+\)")
# Fonts often give a common character the code of the radical that looks the same.
_RADICAL = re.compile("[\u2f00-\u2fdf]")
_MARGIN = 0.08
_RAISED = 5.5
"""The points by which a superscript may stand above its line."""
_LONGEST_HEADING = 120


@dataclass(frozen=True)
class _Line:
    text: str
    top: float
    left: float
    width: float
    size: int = 0
    bold: bool = False
    in_margin: bool = False
    rows: Sequence[Row] = ()
    """Of a table, which counts as one line."""
    page: int = 0


def read_pdf(content: bytes) -> list[Block]:
    import pdfplumber
    from pdfminer.pdfdocument import PDFPasswordIncorrect

    # It warns of every oddity in a file that it then reads well.
    logging.getLogger("pdfminer").setLevel(logging.ERROR)
    try:
        with pdfplumber.open(io.BytesIO(content)) as pdf:
            pages = [_lines(page) for page in pdf.pages]
    except Exception as error:
        if any(isinstance(cause, PDFPasswordIncorrect) for cause in (error, *error.args)):
            raise Unreadable("it needs a password; save a copy without one") from None
        raise
    lines = _with_whole_tables(_without_furniture(pages))
    if not lines:
        raise Unreadable("it has no text, as in a scan; run text recognition (OCR) on it")
    if sum(bool(_UNMAPPED.search(line.text)) for line in lines) > len(lines) / 2:
        raise Unreadable("its fonts do not say which letters they draw; export it again, or run OCR on it")
    return list(_blocks(lines))


def _lines(page: Any) -> list[_Line]:
    unwanted = set(map(id, _decorations(page.chars)))
    shown = page.filter(lambda item: id(item) not in unwanted)
    tables = [each for each in shown.find_tables() if len(each.rows) > 1 and len(each.columns) > 1]
    rest = shown.filter(lambda item: not any(_within(item, each.bbox) for each in tables))
    lines = []
    # In the order of writing, which keeps columns apart.
    for line in rest.extract_text_lines(use_text_flow=True, x_tolerance_ratio=0.15, y_tolerance=_RAISED):
        letters = line["chars"]
        lines.append(
            _Line(
                text=line["text"],
                top=line["top"],
                left=line["x0"],
                width=line["x1"] - line["x0"],
                size=round(median_low(letter["size"] for letter in letters)),
                bold=all("bold" in str(letter["fontname"]).lower() for letter in letters),
                in_margin=not _MARGIN < line["top"] / page.height < 1 - _MARGIN,
                page=page.page_number,
            )
        )
    for each in tables:
        rows = [_cells(row) for row in each.extract()]
        left, top, right, _ = each.bbox
        above = [
            at
            for at, line in enumerate(lines)
            if line.top < top and left - page.width / 2.5 < line.left < right
        ]
        # It follows the nearest line above it, of those in its own column.
        place = max(above, key=lambda at: lines[at].top, default=-1) + 1
        if text := " ".join(cell.text for row in rows for cell in row).strip():
            lines.insert(place, _Line(text, top, left, right - left, rows=rows, page=page.page_number))
    page.close()
    return lines


def _decorations(letters: list[dict[str, Any]]) -> Iterator[dict[str, Any]]:
    """Those of a slanting watermark, and those printed again to look bold or cast a shadow."""
    printed: dict[str, list[complex]] = defaultdict(list)
    for letter in letters:
        across, up = map(abs, letter["matrix"][:2])
        place, earlier = complex(letter["x0"], letter["top"]), printed[letter["text"]]
        if 0.4 * across < up < 2.5 * across or any(abs(place - at) < 0.12 * letter["size"] for at in earlier):
            yield letter
        else:
            earlier.append(place)


def _cells(row: list[str | None]) -> list[Cell]:
    """None stands where a merged cell reaches, as a title's does across the whole row."""
    is_title = all(text is None for text in row[1:])
    return [Cell(unwrapped((text or "").split("\n"))) for text in (row[:1] if is_title else row)]


def _within(item: dict[str, Any], box: tuple[float, float, float, float]) -> bool:
    left, top, right, bottom = box
    return bool(left <= item["x0"] <= right and top <= (item["top"] + item["bottom"]) / 2 <= bottom)


def _without_furniture(pages: list[list[_Line]]) -> list[_Line]:
    """Drops page numbers, and the headers and footers that repeat."""

    def forms(line: _Line) -> set[str]:
        return {line.text, re.sub(rf"(?<!\d){line.page}(?=\D*(?:\d+\D?)?$)", "#", line.text, count=1)}

    def is_furniture(line: _Line) -> bool:
        repeats = max(seen[form] for form in forms(line)) > max(1, len(pages) / 2)
        return repeats or bool(_PAGE_NUMBER.fullmatch(line.text))

    seen: Counter[str] = Counter()
    for page in pages:
        seen.update({form for line in page if line.in_margin for form in forms(line)})
    return [line for page in pages for line in page if not (line.in_margin and is_furniture(line))]


def _with_whole_tables(lines: list[_Line]) -> list[_Line]:
    """Joins a table that runs on to the next page, whose first row there would pass for its header."""
    joined = lines[:1]
    for above, line in pairwise(lines):
        is_next = above.rows and line.rows and line.page > above.page and abs(line.width - above.width) < 2
        if is_next and len(line.rows[-1]) == len(above.rows[-1]):
            rows = joined[-1].rows
            joined[-1] = replace(joined[-1], rows=[*rows, *(row for row in line.rows if row not in rows[:2])])
        else:
            joined.append(line)
    return joined


def _blocks(lines: list[_Line]) -> Iterator[Block]:
    sizes: Counter[int] = Counter()
    for line in lines:
        sizes[line.size] += 0 if line.rows else len(line.text)
    usual = sizes.most_common(1)[0][0]
    larger = sorted((size for size in sizes if size > usual), reverse=True)
    full = max(line.width for line in lines if line.size == usual)
    steps = [b.top - a.top for a, b in pairwise(lines) if a.size == b.size == usual and b.top > a.top]
    spacing = min([*sorted(steps)[len(steps) // 4 :][:1], 2.4 * usual])
    groups = [[lines[0]]]
    for above, line in pairwise(lines):
        if _goes_on(above, line, full, max(spacing, 1.3 * line.size)):
            groups[-1].append(line)
        else:
            groups.append([line])
    for first, *rest in groups:
        text = _mended(unwrapped(line.text for line in (first, *rest)))
        if first.rows:
            yield from (Block(_mended(block.text)) for block in table(first.rows))
        elif length(text) > _LONGEST_HEADING:
            yield Block(text)
        elif first.size in larger:
            yield Block(text, min(larger.index(first.size) + 1, LOWEST_LEVEL))
        else:
            is_heading = is_question(text) or (first.bold and not text.endswith((".", "!", "。", "！")))
            yield Block(text, LOWEST_LEVEL if is_heading else 0)


def _mended(text: str) -> str:
    return _RADICAL.sub(lambda found: unicodedata.normalize("NFKC", found[0]), _UNMAPPED.sub("", text))


def _goes_on(above: _Line, line: _Line, full: float, spacing: float) -> bool:
    """Whether the line only continues the one above."""
    if above.rows or line.rows or (above.size, above.bold) != (line.size, line.bold):
        return False
    if is_item(line.text) or line.top - above.top > 1.25 * spacing:
        return False
    ends_sentence = above.text.endswith((".", "!", "?", ":", "。", "！", "？", "："))
    if line.top < above.top:  # A new page or column.
        return not ends_sentence
    return above.width > 0.8 * full or (line.text[0].islower() and not ends_sentence)
