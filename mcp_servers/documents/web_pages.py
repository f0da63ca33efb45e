"""Reads HTML, and so Markdown and Word files too, which are turned into it."""

import re
from html.parser import HTMLParser

from mcp_servers.documents.blocks import LOWEST_LEVEL, Block, is_question, table
from mcp_servers.documents.sentences import length, unwrapped

_UNSEEN = {"script", "style", "title", "template", "noscript", "svg", "nav", "select", "iframe", "del", "s"}
_HIDING = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)
_EMPTY = {"br", "hr", "img", "input", "meta", "link", "area", "col", "embed", "source", "track", "wbr"}
_HEADINGS = {f"h{level}": level for level in range(1, 7)} | {"dt": LOWEST_LEVEL, "summary": LOWEST_LEVEL}
_PARAGRAPHS = {
    *("p", "div", "section", "article", "main", "header", "footer", "aside", "blockquote", "pre"),
    *("dl", "dd", "details", "address", "figure", "figcaption", "caption", "hr", "body"),
}
_ENDED_BY = {
    "p": {*_PARAGRAPHS, *_HEADINGS, "ul", "ol", "table"},
    "li": {"li", "ul", "ol"},
    "tr": {"tr", "table"},
}
"""Tags that need no end of their own."""
_BREAK = "\x00"
_LONGEST_BOLD_HEADING = 120
_LONGEST_CELL = 600
"""A table with more in one cell only lays out the page."""


def read_html(html: str) -> list[Block]:
    page = _Page()
    page.feed(html.replace(_BREAK, ""))
    page.close()
    return page.finish()


class _Table:
    def __init__(self) -> None:
        self.headed = False
        self.rows: list[list[int]] = []
        """The block at which each cell begins."""


class _Page(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self._blocks: list[Block] = []
        self._text = self._mark = ""
        self._level = self._bold = self._verbatim = 0
        self._all_bold = True
        self._unseen: list[str] = []
        self._lists: list[int | None] = []
        """The last number of each open list, or None if it has bullets."""
        self._tables: list[_Table] = []
        self._link: str | None = None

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
            self._link = given.get("href")
        elif tag in _PARAGRAPHS or tag in _HEADINGS or tag in ("ul", "ol", "li", "table", "tr", "td", "th"):
            self._end_block()
            self._begin(tag)

    def handle_endtag(self, tag: str) -> None:
        if self._unseen:
            if tag == self._unseen[0]:
                self._unseen.pop()
            elif self._unseen[0] in _ENDED_BY and tag in _ENDED_BY[self._unseen[0]]:
                self._unseen.clear()
                self.handle_endtag(tag)
        elif tag in ("b", "strong"):
            self._bold = max(0, self._bold - 1)
        elif tag == "a":
            # "Book here" is no answer without its address.
            if (
                re.match("https?://", self._link or "")
                and self._text.strip()
                and str(self._link) not in self._text
            ):
                self._text += f" ({self._link})"
            self._link = None
        elif tag in _PARAGRAPHS or tag in _HEADINGS or tag in ("ul", "ol", "li", "table"):
            self._end_block()
            self._level, self._verbatim = 0, self._verbatim and tag != "pre"
            if tag in ("ul", "ol") and self._lists:
                self._lists.pop()
            elif tag == "table" and self._tables:
                self._end_table()

    def handle_data(self, data: str) -> None:
        if not self._unseen:
            self._text += data.replace("\n", _BREAK) if self._verbatim else data
            self._all_bold &= bool(self._bold) or not data.strip()

    def _begin(self, tag: str) -> None:
        self._level = _HEADINGS.get(tag, self._level)
        self._verbatim |= tag == "pre"
        if tag in ("ul", "ol"):
            self._lists.append(0 if tag == "ol" else None)
        elif tag == "li" and self._lists and self._lists[-1] is not None:
            self._lists[-1] += 1
            self._mark = f"{self._lists[-1]}. "
        elif tag == "li":
            self._mark = "- "
        elif tag == "table":
            self._tables.append(_Table())
        elif tag in ("tr", "td", "th") and self._tables:
            rows = self._tables[-1].rows
            if tag == "tr" or not rows:
                rows.append([])
            if tag != "tr":
                rows[-1].append(len(self._blocks))
                if len(rows) == 1:
                    self._tables[-1].headed = tag == "th"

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
        starts = [start for row in ended.rows for start in row]
        if not starts:
            return
        contents = [self._blocks[start:end] for start, end in zip(starts, [*starts[1:], None], strict=True)]
        cells = [unwrapped(block.text for block in content) for content in contents]
        has_sections = any(0 < block.level < LOWEST_LEVEL for content in contents for block in content)
        if has_sections or max(map(len, ended.rows)) < 2 or max(map(length, cells)) > _LONGEST_CELL:
            return
        remaining = iter(cells)
        rows = [[next(remaining) for _ in row] for row in ended.rows]
        self._blocks[starts[0] :] = table(rows, headed=ended.headed)
