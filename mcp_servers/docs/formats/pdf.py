"""Reads a PDF, which holds only letters and where they stand, back into headings, paragraphs and tables."""

import cmath
import io
import logging
import re
import unicodedata
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from itertools import groupby, pairwise
from statistics import median_low
from typing import Any

from frontdesk.mcp_servers.docs.formats.blocks import (
    LOWEST_LEVEL,
    Block,
    Oversized,
    Unreadable,
    UnreadPage,
    is_question,
)
from frontdesk.mcp_servers.docs.formats.tables import Cell, Row, table
from frontdesk.mcp_servers.docs.sentences import is_item, length, unwrapped
from frontdesk.mcp_servers.docs.vocabulary import LANGUAGES

_PAGE_NUMBER = re.compile(
    f"[-– ]*(?:{'|'.join(each.page_number for each in LANGUAGES)})[-– ]*", re.IGNORECASE
)
_UNMAPPED = re.compile(r"\(cid:\d+\)")
# Fonts often give a common character the code of the radical that looks the same, and upright
# punctuation a code of its own. Unicode's normal form mends all but these.
_RADICAL = re.compile("[\u2f00-\u2fdf\ufe10-\ufe19\ufe30-\ufe48]")
_SIMPLIFIED = str.maketrans(
    "⺠⻁⻄⻅⻆⻉⻋⻓⻔⻘⻙⻚⻛⻜⻝⻢⻣⻤⻥⻦⻧⻨⻩⻬⻮⻰⻳︐",
    "民虎西见角贝车长门青韦页风飞食马骨鬼鱼鸟卤麦黄齐齿龙龟，",
)
_MOST_STRINGS = 50_000
"""On one page. Counting them refuses at once what would take seconds to run out of memory."""
_MARGIN = 0.08
_RAISED = 5.5
"""The points by which a superscript may stand above its line."""
_SPACE, _GAP = 0.15, 1.5
"""What parts two words, and two columns, as shares of the type's size."""
_LONGEST_HEADING = 120
_STAMP, _PICTURED = 100, 0.3
"""A page is a scan if it has no more text than a scanner's stamp, and pictures cover this share of it."""
_Item = dict[str, Any]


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
    pieces: Sequence[tuple[float, float, str]] = ()
    """Its text, if wide gaps cut it, with where each piece begins and ends."""


def read_pdf(content: bytes) -> list[Block | UnreadPage]:
    import pdfplumber
    from pdfminer.pdfdocument import PDFPasswordIncorrect
    from pdfminer.pdftypes import stream_value

    # It warns of every oddity in a file that it then reads well.
    logging.getLogger("pdfminer").setLevel(logging.ERROR)
    try:
        with pdfplumber.open(io.BytesIO(content)) as pdf:
            pages: list[list[_Line]] = []
            unread = []
            for page in pdf.pages:
                drawn = b"".join(stream_value(each).get_data() for each in page.page_obj.contents)
                if drawn.count(b"Tj") + drawn.count(b"TJ") > _MOST_STRINGS:
                    raise Oversized
                with closing(_upright(page)) as upright:
                    pages.append(_lines(upright))
                    unread += [UnreadPage(page.page_number)] if _is_scan(upright, pages[-1]) else []
    except Exception as error:
        for cause in (error, *error.args):
            if isinstance(cause, PDFPasswordIncorrect):
                raise Unreadable("it needs a password; save a copy without one") from None
            if isinstance(cause, MemoryError):
                raise cause from None
        raise
    lines = _with_whole_tables(_without_furniture(pages))
    if not lines:
        raise Unreadable("it has no text, as in a scan; run text recognition (OCR) on it")
    if sum(bool(_UNMAPPED.search(line.text)) for line in lines) > len(lines) / 2:
        raise Unreadable("its fonts do not say which letters they draw; export it again, or run OCR on it")
    return [*_blocks(lines), *unread]


def _is_scan(page: Any, lines: list[_Line]) -> bool:
    text = "".join(line.text for line in lines)
    pictured = sum(each["width"] * each["height"] for each in page.images) / (page.width * page.height or 1)
    # Letters that were turned into outlines are curves.
    is_drawn = pictured > _PICTURED or len(page.curves) > _STAMP or (pictured and not text)
    known = _UNMAPPED.sub("", text)
    return bool(is_drawn and len(known) <= _STAMP) or len(_UNMAPPED.findall(text)) > len(known)


def _direction(letter: _Item) -> int:
    """The quarter turns, against the clock, by which its line runs from the usual."""
    along = complex(*letter["matrix"][:2]) * (-1 if letter["adv"] < 0 else 1)
    return round(cmath.phase(along) / (cmath.pi / 2)) % 4


def _upright(page: Any) -> Any:
    """The page, turned as a reader would turn it."""
    directions = Counter(_direction(letter) for letter in page.chars if not _slants(letter))
    if not (turns := max(directions, key=directions.__getitem__, default=0)):
        return page
    page.close()
    page.page_obj.rotate = page.page_obj.attrs["Rotate"] = (page.rotation + 90 * turns) % 360
    return type(page)(page.pdf, page.page_obj, page.page_number)


def _text_lines(letters: Iterable[_Item]) -> Iterator[_Item]:
    """In the order of writing, which keeps columns apart. Sideways lines, such as a label's, come last."""
    from pdfplumber.utils.text import chars_to_textmap

    for turns, same in groupby(sorted(letters, key=_direction), _direction):
        turned = [_turned(letter, turns) if turns else letter for letter in same]
        text = chars_to_textmap(turned, use_text_flow=True, x_tolerance_ratio=_SPACE, y_tolerance=_RAISED)
        yield from (line | {"sideways": bool(turns)} for line in text.extract_text_lines())


def _turned(letter: _Item, turns: int) -> _Item:
    corners = [complex(letter[x], letter[y]) * 1j**turns for x, y in (("x0", "top"), ("x1", "bottom"))]
    (x0, x1), (top, bottom) = sorted(each.real for each in corners), sorted(each.imag for each in corners)
    return letter | {
        "x0": x0,
        "x1": x1,
        "top": top,
        "doctop": top,
        "bottom": bottom,
        "size": bottom - top,
        "upright": True,
    }


def _lines(page: Any) -> list[_Line]:
    unwanted = set(map(id, _decorations(page.chars)))
    shown = page.filter(lambda item: id(item) not in unwanted)
    tables = [each for each in shown.find_tables() if len(each.rows) > 1 and len(each.columns) > 1]
    rest = shown.filter(lambda item: not any(_within(item, each.bbox) for each in tables))
    lines = []
    for line in _text_lines(rest.chars):
        # A sideways line heads nothing, however large its type.
        styled = rest.chars if line["sideways"] else line["chars"]
        lines.append(
            _Line(
                text=line["text"],
                top=page.height if line["sideways"] else line["top"],
                left=line["x0"],
                width=line["x1"] - line["x0"],
                size=round(median_low(letter["size"] for letter in styled)),
                bold=all("bold" in str(letter["fontname"]).lower() for letter in styled),
                in_margin=line["sideways"] or not _MARGIN < line["top"] / page.height < 1 - _MARGIN,
                page=page.page_number,
                pieces=() if line["sideways"] else list(_pieces(line["chars"])),
            )
        )
    lines = list(_with_unruled_tables(lines))
    for each in tables:
        rows = [_cells(row, shown.chars) for row in each.rows]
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
    return lines


def _pieces(letters: list[_Item]) -> Iterator[tuple[float, float, str]]:
    gaps = [at for at, (a, b) in enumerate(pairwise(letters), 1) if b["x0"] - a["x1"] > _GAP * b["size"]]
    for start, end in pairwise([0, *gaps, len(letters)] if gaps else []):
        # A ligature is listed once for each letter that it stands for.
        inked = {id(each): each for each in letters[start:end]}.values()
        yield (
            letters[start]["x0"],
            letters[end - 1]["x1"],
            unwrapped(each["text"] for each in _text_lines(inked)),
        )


def _with_unruled_tables(lines: list[_Line]) -> Iterator[_Line]:
    """Lines whose pieces stand in columns are a table. As running text, a mark would lose its column."""
    for is_spread, grouped in groupby(lines, lambda line: len(line.pieces) > 1 and not line.in_margin):
        run = list(grouped)
        ends: list[float] = []
        for left, right, _ in sorted(piece for line in run for piece in line.pieces):
            ends[-1:] = [max(ends[-1], right)] if ends and left <= ends[-1] else [*ends[-1:], right]
        # Bullets and numbers stand apart from their text too.
        if not is_spread or len(run) < 2 or len(ends) < 2 or all(is_item(line.text) for line in run):
            yield from run
            continue
        rows = [
            [
                Cell(" ".join(text for left, _, text in line.pieces if bisect_left(ends, left) == column))
                for column in range(len(ends))
            ]
            for line in run
        ]
        text = " ".join(line.text for line in run)
        yield replace(run[0], text=text, width=max(line.width for line in run), rows=rows)


def _decorations(letters: list[_Item]) -> Iterator[_Item]:
    """Those of a slanting watermark, and those printed again to look bold or cast a shadow."""
    printed: dict[str, list[complex]] = defaultdict(list)
    for letter in letters:
        place, earlier = complex(letter["x0"], letter["top"]), printed[letter["text"]]
        if _slants(letter) or any(abs(place - at) < 0.12 * letter["size"] for at in earlier):
            yield letter
        else:
            earlier.append(place)


def _slants(letter: _Item) -> bool:
    across, up = map(abs, letter["matrix"][:2])
    return bool(0.4 * across < up < 2.5 * across)


def _cells(row: Any, letters: list[_Item]) -> list[Cell]:
    """A cell is None where a merged one reaches, as a title's does across the whole row."""
    in_row = [letter for letter in letters if _within(letter, row.bbox)]
    is_title = all(box is None for box in row.cells[1:])
    return [
        Cell(
            unwrapped(
                line["text"] for line in _text_lines(each for each in in_row if box and _within(each, box))
            )
        )
        for box in (row.cells[:1] if is_title else row.cells)
    ]


def _within(item: _Item, box: tuple[float, float, float, float]) -> bool:
    left, top, right, bottom = box
    return bool(
        left <= (item["x0"] + item["x1"]) / 2 < right and top <= (item["top"] + item["bottom"]) / 2 < bottom
    )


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
        text = unwrapped(_mended(line.text) for line in (first, *rest))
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
    text = text.translate(_SIMPLIFIED)
    return _RADICAL.sub(lambda found: unicodedata.normalize("NFKC", found[0]), _UNMAPPED.sub("", text))


def _goes_on(above: _Line, line: _Line, full: float, spacing: float) -> bool:
    """Whether the line only continues the one above."""
    if above.rows or line.rows or (above.size, above.bold) != (line.size, line.bold):
        return False
    # Chinese that is written downwards has a line for each character.
    if max(above.width, line.width) < 1.5 * line.size and not (above.text.isascii() or line.text.isascii()):
        return True
    if is_item(line.text) or line.top - above.top > 1.25 * spacing:
        return False
    ends_sentence = above.text.endswith((".", "!", "?", ":", "。", "！", "？", "："))
    if line.top < above.top:  # A new page or column.
        return not ends_sentence
    return above.width > 0.8 * full or (line.text[0].islower() and not ends_sentence)
