"""Reads the files that are text: plain, Markdown and web pages."""

import re
from collections.abc import Iterator

from frontdesk.domain.text.decoding import decode
from frontdesk.mcp_servers.docs.formats.blocks import LOWEST_LEVEL, Block, Unreadable, is_question, is_title
from frontdesk.mcp_servers.docs.formats.html import read_html
from frontdesk.mcp_servers.docs.sentences import is_item, length, unwrapped

_FRONT_MATTER = re.compile(r"\A\s*(---|\+\+\+) *\n\w+ ?[:=].*?\n\1 *\n", re.DOTALL)
# Chinese is often typed with no space after the marks.
_TIGHT_HEADING = re.compile(r"^(#{1,6})(?:[\u3000\xa0]|(?=[\u3400-\u9fff]))", re.MULTILINE)
_CONTROL = re.compile("[\x00-\x08\x0e-\x1f\ufffd]")
INVISIBLE = re.compile(
    "\x1b\\[[0-9;]*m|[\x00-\x08\x0e-\x1f\xad\u200b\u2060\ufeff\u202a-\u202e\u2066-\u2069\U000e0000-\U000e007f]"
)
_RULE = re.compile(r"[-=_*~]{3,}")
_SHORTEST_WRAPPED_LINE = 55


def plain_text(content: bytes, *, is_web_page: bool = False) -> str:
    text = decode(content, is_web_page=is_web_page)
    if (
        content.startswith((b"%PDF-", b"PK\x03\x04", b"{\\rtf"))
        or len(_CONTROL.findall(text)) > 2 + len(text) / 20
    ):
        raise Unreadable("it is not plain text; save it as UTF-8 text, or give it its right ending")
    return INVISIBLE.sub("", text)


def read_text(content: bytes) -> list[Block]:
    blocks: list[Block] = []
    for paragraph in re.split(r"\n\s*\n|\f", plain_text(content)):
        lines = [line.strip() for line in paragraph.split("\n")]
        lines = list(_rejoined([line for line in lines if line and not _RULE.fullmatch(line)]))
        for number, line in enumerate(lines):
            if is_question(line) or (number == 0 and is_title(line)):
                blocks.append(Block(line, LOWEST_LEVEL))
            elif number and not blocks[-1].level and length(line) < 3 * _SHORTEST_WRAPPED_LINE:
                blocks[-1] = Block(f"{blocks[-1].text}\n{line}")
            else:
                blocks.append(Block(line))
    return blocks


def _rejoined(lines: list[str]) -> Iterator[str]:
    """Undoes wrapping at a margin. A line that its writer ended stays a line."""
    start = 0
    for end, (line, following) in enumerate(zip(lines, [*lines[1:], ""], strict=False), 1):
        is_open = (
            not re.search(r"[.!?:。！？：]$", line) and not is_item(following) and not is_question(following)
        )
        if not (following and is_open and (length(line) >= _SHORTEST_WRAPPED_LINE or following[0].islower())):
            yield unwrapped(lines[start:end])
            start = end


def read_markdown(content: bytes) -> list[Block]:
    from markdown_it import MarkdownIt

    text = _TIGHT_HEADING.sub(r"\1 ", _FRONT_MATTER.sub("", plain_text(content)))
    return read_html(MarkdownIt("commonmark").enable(["table", "strikethrough"]).render(text))


def read_web_page(content: bytes) -> list[Block]:
    return read_html(plain_text(content, is_web_page=True))
