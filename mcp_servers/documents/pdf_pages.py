"""Reads a PDF, which holds only letters and where they stand, back into headings, paragraphs and tables."""

import io
import logging
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from statistics import median_low
from typing import Any

from mcp_servers.documents.blocks import LOWEST_LEVEL, Block, Unreadable, is_question
from mcp_servers.documents.sentences import is_item, length, unwrapped
from mcp_servers.documents.tables import Cell, table
from mcp_servers.documents.vocabulary import LANGUAGES

_PAGE_NUMBER = re.compile(
    f"[-– ]*(?:{'|'.join(each.page_number for each in LANGUAGES)})[-– ]*", re.IGNORECASE
)
_UNMAPPED = re.compile(r"\(cid:\d+\)")
# Fonts often give a common character the code of the radical that looks the same.
_RADICAL = re.compile("[\u2f00-\u2fdf]")
_MARGIN = 0.08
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
    is_table: bool = False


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
    lines = _without_furniture(pages)
    if not lines:
        raise Unreadable("it has no text, as in a scan; run text recognition (OCR) on it")
    if sum(bool(_UNMAPPED.search(line.text)) for line in lines) > len(lines) / 2:
        raise Unreadable("its fonts do not say which letters they draw; export it again, or run OCR on it")
    return list(_blocks(lines))


def _lines(page: Any) -> list[_Line]:
    tables = [each for each in page.find_tables() if len(each.rows) > 1 and len(each.columns) > 1]
    rest = page.filter(lambda item: not any(_within(item, each.bbox) for each in tables))
    lines = []
    # In the order of writing, which keeps columns apart.
    for line in rest.extract_text_lines(use_text_flow=True, x_tolerance_ratio=0.15):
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
        lines[place:place] = [
            _Line(block.text, top, left, right - left, is_table=True) for block in table(rows)
        ]
    page.close()
    return lines


def _cells(row: list[str | None]) -> list[Cell]:
    """None stands where a merged cell reaches, as a title's does across the whole row."""
    is_title = all(text is None for text in row[1:])
    return [Cell(unwrapped((text or "").split("\n"))) for text in (row[:1] if is_title else row)]


def _within(item: dict[str, Any], box: tuple[float, float, float, float]) -> bool:
    left, top, right, bottom = box
    return bool(left <= item["x0"] <= right and top <= (item["top"] + item["bottom"]) / 2 <= bottom)


def _without_furniture(pages: list[list[_Line]]) -> list[_Line]:
    """Drops page numbers, and the headers and footers that repeat."""
    seen = Counter(text for page in pages for text in {line.text for line in page if line.in_margin})
    return [
        line
        for page in pages
        for line in page
        if not (
            line.in_margin and (seen[line.text] > max(1, len(pages) / 2) or _PAGE_NUMBER.fullmatch(line.text))
        )
    ]


def _blocks(lines: list[_Line]) -> Iterator[Block]:
    sizes: Counter[int] = Counter()
    for line in lines:
        sizes[line.size] += 0 if line.is_table else len(line.text)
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
        text = first.text if first.is_table else unwrapped(line.text for line in (first, *rest))
        text = _RADICAL.sub(lambda found: unicodedata.normalize("NFKC", found[0]), _UNMAPPED.sub("", text))
        if first.is_table or length(text) > _LONGEST_HEADING:
            yield Block(text)
        elif first.size in larger:
            yield Block(text, min(larger.index(first.size) + 1, LOWEST_LEVEL))
        else:
            is_heading = is_question(text) or (first.bold and not text.endswith((".", "!", "。", "！")))
            yield Block(text, LOWEST_LEVEL if is_heading else 0)


def _goes_on(above: _Line, line: _Line, full: float, spacing: float) -> bool:
    """Whether the line only continues the one above."""
    if above.is_table or line.is_table or (above.size, above.bold) != (line.size, line.bold):
        return False
    if is_item(line.text) or line.top - above.top > 1.25 * spacing:
        return False
    ends_sentence = above.text.endswith((".", "!", "?", ":", "。", "！", "？", "："))
    if line.top < above.top:  # A new page or column.
        return not ends_sentence
    return above.width > 0.8 * full or (line.text[0].islower() and not ends_sentence)
