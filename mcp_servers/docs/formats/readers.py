"""Reads a file of any kind, or says why it cannot."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from frontdesk.domain.text import storable
from frontdesk.domain.untrusted import TooLarge, read_untrusted
from frontdesk.mcp_servers.docs.formats.blocks import Block, Oversized, Unreadable, UnreadPage
from frontdesk.mcp_servers.docs.formats.pdf import read_pdf
from frontdesk.mcp_servers.docs.formats.spreadsheets import read_csv, read_workbook
from frontdesk.mcp_servers.docs.formats.text import INVISIBLE, read_markdown, read_text, read_web_page
from frontdesk.mcp_servers.docs.formats.word import read_word

READERS: dict[str, Callable[[bytes], Sequence[Block | UnreadPage]]] = {
    ".md": read_markdown,
    ".markdown": read_markdown,
    ".txt": read_text,
    ".html": read_web_page,
    ".htm": read_web_page,
    ".pdf": read_pdf,
    ".docx": read_word,
    ".xlsx": read_workbook,
    ".csv": read_csv,
}
_CAN_SWELL = (".pdf", ".docx", ".xlsx", ".csv")
_SMALL_BYTES = 100_000
_MOST_CHARACTERS = 5_000_000


class Content(NamedTuple):
    blocks: Sequence[Block]
    unread_pages: Sequence[int] = ()


def is_light(suffix: str, content: bytes) -> bool:
    """Whether reading it is sure to take little time and memory."""
    return suffix not in _CAN_SWELL and len(content) <= _SMALL_BYTES


def read_safely(suffix: str, content: bytes) -> Content:
    """As `read_content`, but no file can harm the service."""
    if is_light(suffix, content):
        return read_content(suffix, content)
    try:
        return read_untrusted(read_content, suffix, content)
    except TooLarge:
        raise Oversized from None


def read_content(suffix: str, content: bytes) -> Content:
    """Raises `Unreadable`, whatever goes wrong."""
    if not content.strip():
        raise Unreadable("it is empty")
    if suffix in (".docx", ".xlsx") and content.startswith(b"\xd0\xcf\x11\xe0"):
        raise Unreadable(f"it needs a password, or is in an old format; save a copy as a plain {suffix}")
    try:
        read = READERS[suffix](content)
    except (Unreadable, MemoryError):
        raise
    except Exception as error:  # parsers raise all kinds on a damaged file
        raise Unreadable(f"it is damaged, or is not a {suffix} file; save it again") from error
    blocks = [
        Block(text, each.level)
        for each in read
        if isinstance(each, Block) and (text := storable(INVISIBLE.sub("", each.text)).strip())
    ]
    if not blocks:
        raise Unreadable(
            "it has no text to answer from; if it holds pictures of text, run text recognition (OCR) on it"
        )
    if sum(len(block.text) for block in blocks) > _MOST_CHARACTERS:
        raise Oversized(f"it has over {_MOST_CHARACTERS:,} characters; split it")
    return Content(blocks, [each.number for each in read if isinstance(each, UnreadPage)])
