"""Cuts a document into passages: what a search finds, and an answer quotes."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby

from frontdesk.mcp_servers.docs.formats.blocks import Block
from frontdesk.mcp_servers.docs.sentences import Span, is_item, length, sentence_spans

_SHORT_SECTION = 900
"""Paragraphs under one heading stay together up to this, so that a rule keeps its exceptions."""
_LONGEST = 2400
_LONGEST_HEADING = 240


@dataclass(frozen=True)
class Passage:
    headings: tuple[str, ...]
    text: str
    spans: Sequence[Span]
    """Where its sentences are."""
    title: str = ""
    """On the first passage under a title, so that a question about the whole finds its beginning."""

    @cached_property
    def meanings(self) -> list[str]:
        """What is encoded. A sentence goes with its heading, without which "It is free." means nothing."""
        sentences = ("\n".join([*self.headings[-1:], self.text[start:end]]) for start, end in self.spans)
        return [*sentences, self.title] if self.title else list(sentences)


def cut_into_passages(blocks: Sequence[Block]) -> list[Passage]:
    passages = []
    trail: list[Block] = []
    title = ""
    for is_heading, grouped in groupby(_with_true_headings(blocks), lambda block: block.level > 0):
        run = list(grouped)
        if is_heading:
            trail = [*(each for each in trail if each.level < run[0].level), *run]
            title = "\n".join(each.text for each in run) if len(run) > 1 else ""
            continue
        for text in _gathered([block.text for block in run], _SHORT_SECTION if trail else 0):
            for part in _parts(text):
                passages.append(
                    Passage(tuple(each.text for each in trail), part, sentence_spans(part), title)
                )
                title = ""
    return passages


def _with_true_headings(blocks: Sequence[Block]) -> Iterator[Block]:
    """A heading with nothing under it, such as a notice in large type, is text."""
    for block, following in zip(blocks, [*blocks[1:], None], strict=False):
        is_title = block is blocks[0]
        is_bare = following is None or (0 < following.level <= block.level and not is_title)
        yield Block(block.text) if is_bare or length(block.text) > _LONGEST_HEADING else block


def _gathered(paragraphs: list[str], room: int) -> Iterator[str]:
    """A list stays with the line that opens it."""
    kept, size = [paragraphs[0]], length(paragraphs[0])
    for paragraph in paragraphs[1:]:
        size += length(paragraph)
        if size > room and not is_item(paragraph) and not kept[-1].endswith((":", "：")):
            yield "\n".join(kept)
            kept, size = [], length(paragraph)
        kept.append(paragraph)
    yield "\n".join(kept)


def _parts(text: str) -> Iterator[str]:
    """Of about equal length, and cut between sentences."""
    share = length(text) / math.ceil(length(text) / _LONGEST)
    first, size = 0, 0
    for start, end in sentence_spans(text):
        if size >= share:
            yield text[first:start].strip()
            first, size = start, 0
        size += length(text[start:end])
    yield text[first:]
