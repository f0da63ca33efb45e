"""What every format is read into: headings and paragraphs."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from mcp_servers.documents.sentences import is_item, length
from mcp_servers.documents.vocabulary import LANGUAGES

LOWEST_LEVEL = 6
_LONGEST_TITLE, _LONGEST_QUESTION = 60, 200
_ASKS = re.compile("|".join(language.question_mark for language in LANGUAGES), re.IGNORECASE)


class Unreadable(Exception):
    """Says what is wrong with a file, and what to do about it."""


class Block(NamedTuple):
    text: str
    """A list or a table has a line for each item or row."""
    level: int = 0
    """1 to 6 for a heading."""


def is_question(line: str) -> bool:
    """Whether it can head an answer, as in an FAQ."""
    asks = line.endswith(("?", "？")) or _ASKS.match(line)
    return bool(asks) and "\n" not in line and length(line) <= _LONGEST_QUESTION


def is_title(line: str) -> bool:
    """Whether it looks like a heading, where the format marks none. A line with figures states a fact."""
    is_plain = not re.search(r"[\d\n:：,，;；@]|[.!。！]$", line.lstrip("0123456789.、) ")) and not is_item(
        line
    )
    return is_question(line) or (is_plain and length(line) <= _LONGEST_TITLE)


def table(rows: Sequence[Sequence[str]], *, headed: bool = False) -> Iterator[Block]:
    """Each row names its columns, so that it can be found and quoted alone."""
    rows = [row for row in rows if any(row)]
    # Two columns with no marked header are usually names and values.
    has_header = len(rows) > 1 and (headed or len(rows[0]) > 2)
    names, body = (rows[0], rows[1:]) if has_header else ([], rows)
    lines = []
    for row in body:
        if len(row) == len(names):
            cells = (
                f"{name}: {cell}" if name else cell for name, cell in zip(names, row, strict=True) if cell
            )
            lines.append("; ".join(cells))
        else:
            lines.append((": " if len(row) == 2 else "; ").join(filter(None, row)))
    if lines:
        yield Block("\n".join(f"- {line}" for line in lines))


def as_markdown(blocks: Sequence[Block]) -> str:
    return "\n\n".join(f"{'#' * block.level} {block.text}".lstrip() for block in blocks)
