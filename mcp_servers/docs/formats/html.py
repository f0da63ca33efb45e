"""Reads HTML, and so Markdown and Word files too, which are turned into it."""

import re
from html.parser import HTMLParser

from frontdesk.mcp_servers.docs.formats.blocks import LOWEST_LEVEL, Block, is_question
from frontdesk.mcp_servers.docs.formats.tables import Cell, table
from frontdesk.mcp_servers.docs.sentences import length, unwrapped

_UNSEEN = {"script", "style", "title", "template", "noscript", "svg", "nav", "select", "iframe", "del", "s"}
_HIDING = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)
_EMPTY = {"br", "hr", "img", "input", "meta", "link", "area", "col", "embed", "source", "track", "wbr"}
_HEADINGS = {f"h{level}": level for level in range(1, 7)} | {"dt": LOWEST_LEVEL, "summary": LOWEST_LEVEL}
_PARAGRAPHS = {
    *("p", "div", "section", "article", "main", "header", "footer", "aside", "blockquote", "pre"),
    *("dl", "dd", "details", "address", "figure", "figcaption", "caption", "hr", "body"),
}
_LISTS = {"ul", "ol", "li"}
_BLOCKS = {*_PARAGRAPHS, *_HEADINGS, *_LISTS, "table"}
_TABLE_PARTS = {"tr", "td", "th"}
_ENDED_BY = {
    "p": {*_PARAGRAPHS, *_HEADINGS, "ul", "ol", "table"},
    "li": _LISTS,
    "tr": {"tr", "table"},
}
"""Tags that need no end of their own."""
_BREAK = "\x00"
_LONGEST_BOLD_HEADING = 120
_LONGEST_CELL = 600
"""A table with more in one cell only lays out the page."""
_WIDEST_SPAN = 50

_Attributes = dict[str, str | None]
_Table = list[list[tuple[int, Cell]]]
"""Each cell with the block at which its text begins."""


def read_html(html: str) -> list[Block]:
    page = _Page()
    page.feed(html.replace(_BREAK, ""))
    page.close()
    return page.finish()


class _Page(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self._blocks: list[Block] = []
        self._text = self._mark = ""
        self._level = self._bold = 0
        self._all_bold, self._verbatim = True, False
        self._unseen: list[str] = []
        self._lists: list[int | None] = []
        """The last number of each open list, or None if it has bullets."""
        self._tables: list[_Table] = []
        self._link = ""

    def finish(self) -> list[Block]:
        self._end_block()
        while self._tables:
            self._end_table()
        return self._blocks

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        given = dict(attrs)
        if self._unseen and tag in _ENDED_BY.get(self._unseen[0], ()):
            self._unseen.clear()
        if self._unseen:
            self._unseen += [tag] if tag == self._unseen[0] else []
        elif tag in _UNSEEN or "hidden" in given or _HIDING.search(given.get("style") or ""):
            self._unseen += [] if tag in _EMPTY else [tag]
        elif tag == "br":
            self._text += _BREAK
        elif tag in ("b", "strong"):
            self._bold += 1
        elif tag == "a":
            self._link = given.get("href") or ""
        elif tag in _BLOCKS or tag in _TABLE_PARTS:
            self._end_block()
            self._begin(tag, given)

    def handle_endtag(self, tag: str) -> None:
        if self._unseen:
            if tag == self._unseen[0]:
                self._unseen.pop()
            elif tag in _ENDED_BY.get(self._unseen[0], ()):
                self._unseen.clear()
                self.handle_endtag(tag)
        elif tag in ("b", "strong"):
            self._bold = max(0, self._bold - 1)
        elif tag == "a":
            # "Book here" is no answer without its address.
            if self._link.startswith(("http://", "https://")) and self._text.strip():
                self._text += "" if self._link in self._text else f" ({self._link})"
            self._link = ""
        elif tag in _BLOCKS:
            self._end_block()
            self._end(tag)

    def handle_data(self, data: str) -> None:
        if not self._unseen:
            self._text += data.replace("\n", _BREAK) if self._verbatim else data
            self._all_bold &= bool(self._bold) or not data.strip()

    def _begin(self, tag: str, given: _Attributes) -> None:
        self._level = 0 if tag == "dd" else _HEADINGS.get(tag, self._level)
        self._verbatim |= tag == "pre"
        if tag in ("ul", "ol"):
            self._lists.append(_number(given, "start") - 1 if tag == "ol" else None)
        elif tag == "li" and self._lists and self._lists[-1] is not None:
            self._lists[-1] += 1
            self._mark = f"{self._lists[-1]}. "
        elif tag == "li":
            self._mark = "- "
        elif tag == "table":
            self._tables.append([])
        elif tag in _TABLE_PARTS and self._tables:
            rows = self._tables[-1]
            if tag == "tr" or not rows:
                rows.append([])
            if tag != "tr":
                across, down = (
                    min(_number(given, name) or 1, _WIDEST_SPAN) for name in ("colspan", "rowspan")
                )
                rows[-1].append((len(self._blocks), Cell("", tag == "th", across, down)))

    def _end(self, tag: str) -> None:
        self._level = 0
        self._verbatim &= tag != "pre"
        if tag in _LISTS:
            self._mark = ""
        if tag in ("ul", "ol") and self._lists:
            self._lists.pop()
        elif tag == "table" and self._tables:
            self._end_table()

    def _end_block(self) -> None:
        lines = [line for part in self._text.split(_BREAK) if (line := unwrapped(part.split("\n")))]
        text, bold = "\n".join(lines), self._all_bold
        self._text, self._all_bold = "", True
        if not text:
            return
        if self._level:
            self._blocks.append(Block(unwrapped(lines), self._level))
        elif self._mark:
            self._blocks.append(Block(self._mark + unwrapped(lines)))
        # People make headings by pressing Bold. A bold sentence is a warning instead.
        elif bold and len(lines) == 1 and length(text) <= _LONGEST_BOLD_HEADING and text[-1] not in ".!。！":
            self._blocks.append(Block(text, LOWEST_LEVEL))
        elif is_question(lines[0]):
            self._blocks += [
                Block(lines[0], LOWEST_LEVEL),
                *([Block("\n".join(lines[1:]))] if lines[1:] else []),
            ]
        else:
            self._blocks.append(Block(text))
        self._mark = ""

    def _end_table(self) -> None:
        ended = self._tables.pop()
        starts = [start for row in ended for start, _ in row]
        if not starts:
            return
        contents = [self._blocks[start:end] for start, end in zip(starts, [*starts[1:], None], strict=True)]
        texts = [unwrapped(block.text for block in content) for content in contents]
        has_sections = any(0 < block.level < LOWEST_LEVEL for content in contents for block in content)
        if has_sections or max(map(len, ended)) < 2 or max(map(length, texts)) > _LONGEST_CELL:
            return
        remaining = iter(texts)
        rows = [[cell._replace(text=next(remaining)) for _, cell in row] for row in ended]
        self._blocks[starts[0] :] = table(rows)


def _number(given: _Attributes, name: str) -> int:
    found = re.match(r"\s*([0-9]{1,6})", given.get(name) or "")
    return int(found[1]) if found else 1
