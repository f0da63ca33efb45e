"""Reads each kind of file into blocks."""

import io
import re
import zipfile
from collections.abc import Callable, Iterator

from frontdesk.domain.text import storable
from frontdesk.domain.text.decoding import decode
from frontdesk.mcp_servers.docs.formats.blocks import LOWEST_LEVEL, Block, Unreadable, is_question, is_title
from frontdesk.mcp_servers.docs.formats.html import read_html
from frontdesk.mcp_servers.docs.formats.pdf import read_pdf
from frontdesk.mcp_servers.docs.sentences import is_item, length, unwrapped

_MOST_CHARACTERS = 5_000_000
_MOST_UNPACKED_BYTES = 300_000_000
_FRONT_MATTER = re.compile(r"\A\s*(---|\+\+\+) *\n\w+ ?[:=].*?\n\1 *\n", re.DOTALL)
# Chinese is often typed with no space after the marks.
_TIGHT_HEADING = re.compile(r"^(#{1,6})(?:[\u3000\xa0]|(?=[\u3400-\u9fff]))", re.MULTILINE)
_CONTROL = re.compile("[\x00-\x08\x0e-\x1f\ufffd]")
_INVISIBLE = re.compile(
    "\x1b\\[[0-9;]*m|[\x00-\x08\x0e-\x1f\xad\u200b\u2060\ufeff\u202a-\u202e\u2066-\u2069\U000e0000-\U000e007f]"
)
_RULE = re.compile(r"[-=_*~]{3,}")
_SHORTEST_WRAPPED_LINE = 55


def read_blocks(suffix: str, content: bytes) -> list[Block]:
    """Raises `Unreadable`, whatever goes wrong."""
    if not content.strip():
        raise Unreadable("it is empty")
    try:
        read = READERS[suffix](content)
    except Unreadable:
        raise
    except Exception as error:  # parsers raise all kinds on a damaged file
        raise Unreadable(f"it is damaged, or is not a {suffix} file; save it again") from error
    blocks = [
        Block(text, each.level) for each in read if (text := storable(_INVISIBLE.sub("", each.text)).strip())
    ]
    if not blocks:
        raise Unreadable("it has no text; if it holds pictures of text, run text recognition (OCR) on it")
    if sum(len(block.text) for block in blocks) > _MOST_CHARACTERS:
        raise Unreadable(f"it has over {_MOST_CHARACTERS:,} characters; split it")
    return blocks


def _decoded(content: bytes, *, is_web_page: bool = False) -> str:
    text = decode(content, is_web_page=is_web_page)
    if (
        content.startswith((b"%PDF-", b"PK\x03\x04", b"{\\rtf"))
        or len(_CONTROL.findall(text)) > 2 + len(text) / 20
    ):
        raise Unreadable("it is not plain text; save it as UTF-8 text, or give it its right ending")
    return _INVISIBLE.sub("", text)


def _plain(content: bytes) -> list[Block]:
    blocks: list[Block] = []
    for paragraph in re.split(r"\n\s*\n|\f", _decoded(content)):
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


def _markdown(content: bytes) -> list[Block]:
    from markdown_it import MarkdownIt

    text = _TIGHT_HEADING.sub(r"\1 ", _FRONT_MATTER.sub("", _decoded(content)))
    return read_html(MarkdownIt("commonmark").enable(["table", "strikethrough"]).render(text))


def _html(content: bytes) -> list[Block]:
    return read_html(_decoded(content, is_web_page=True))


def _word(content: bytes) -> list[Block]:
    import mammoth

    if content.startswith(b"\xd0\xcf\x11\xe0"):
        raise Unreadable("it needs a password, or is an old .doc file; save a copy as a plain .docx")
    with zipfile.ZipFile(io.BytesIO(content)) as archive, zipfile.ZipFile(shown := io.BytesIO(), "w") as copy:
        if sum(member.file_size for member in archive.infolist()) > _MOST_UNPACKED_BYTES:
            raise Unreadable("it is too large when unpacked; split it")
        for name in archive.namelist():
            if name.endswith((".xml", ".rels")):
                copy.writestr(name, _as_word_shows_it(archive.read(name)))
    converted = mammoth.convert_to_html(
        shown,
        style_map="p[style-name='Title'] => h1:fresh",
        convert_image=lambda image: [],
        external_file_access=False,
    )
    return read_html(converted.value)


def _as_word_shows_it(part: bytes) -> bytes:
    """mammoth would keep hidden and doubly struck text, and drop that of a field, such as a date."""
    part = re.sub(rb'<w:(?:d?strike|vanish) w:val="(?:0|false|off)" ?/>|</?w:fldSimple\b[^<>]*>', b"", part)
    return re.sub(rb"<w:(?:dstrike|vanish)\b[^<>]*/>", b"<w:strike/>", part)


READERS: dict[str, Callable[[bytes], list[Block]]] = {
    ".md": _markdown,
    ".markdown": _markdown,
    ".txt": _plain,
    ".html": _html,
    ".htm": _html,
    ".pdf": read_pdf,
    ".docx": _word,
}
