"""What every format is read into: headings and paragraphs."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from frontdesk.mcp_servers.docs.sentences import is_item, length
from frontdesk.mcp_servers.docs.vocabulary import pattern

LOWEST_LEVEL = 6
_LONGEST_TITLE, _LONGEST_QUESTION = 60, 200
_ASKS = pattern("question_prefix")
_STATES_A_FACT = re.compile(r"[\d\n:：,，;；@]|[.!。！]$")


class Unreadable(Exception):
    """Says what is wrong with a file, and what to do about it."""

    code = "unreadable"


class Oversized(Unreadable):
    code = "holds_too_much"

    def __init__(self, why: str = "it holds too much to be read; split it into smaller files") -> None:
        super().__init__(why)


class Block(NamedTuple):
    text: str
    """A list or a table has a line for each item or row."""
    level: int = 0
    """1 to 6 for a heading."""


class UnreadPage(NamedTuple):
    """A page of a PDF that shows its words only as a picture."""

    number: int


def is_question(line: str) -> bool:
    """Whether it can head an answer, as in an FAQ."""
    asks = line.endswith(("?", "？")) or _ASKS.match(line)
    return bool(asks) and "\n" not in line and length(line) <= _LONGEST_QUESTION


def is_title(line: str) -> bool:
    """Whether it looks like a heading, where the format marks none."""
    unnumbered = line.lstrip("0123456789.、) ")
    is_plain = not _STATES_A_FACT.search(unnumbered) and not is_item(line)
    return is_question(line) or (is_plain and length(line) <= _LONGEST_TITLE)


def as_markdown(blocks: Sequence[Block]) -> str:
    return "\n\n".join(f"{'#' * block.level} {block.text}".lstrip() for block in blocks)
