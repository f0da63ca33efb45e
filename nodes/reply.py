"""A reply as it is streamed: the desk's own sentences, and a chat model's checked ones."""

import re

from frontdesk.domain.usage import Usage
from frontdesk.jobs.job import Retelling
from frontdesk.nodes.state import Part
from frontdesk.nodes.turn import Turn
from frontdesk.understanding.phrasebook import Phrasebook

_SENTENCE_END = re.compile(r"(?<=\n)|(?<=[.!?] )|(?<=[。！？])")


class Reply:
    def __init__(self, turn: Turn, say: Phrasebook, usage: Usage) -> None:
        self.text, self.usage = "", usage
        self._turn, self._say = turn, say

    def add(self, words: str, *, own_line: bool = False) -> None:
        joined = f"{self.text}\n{words}" if own_line and self.text else self._say.sentences(self.text, words)
        if words:
            self._send(joined[len(self.text) :])
            self.text = joined

    async def add_part(self, part: Part, *, own_line: bool) -> None:
        before = self.text
        if part.retell is not None and await self._retold(part.retell, own_line):
            return
        if self.text != before:
            # What a model began and did not finish is taken back whole.
            self._turn.emit("reset", {})
            self._send(before)
            self.text = before
        self.add(part.text, own_line=own_line)

    async def _retold(self, retell: Retelling, own_line: bool) -> bool:
        services, start = self._turn.services, len(self.text)
        if services.writer is None:
            return False
        self.add(retell.opening, own_line=own_line)
        budget = services.business.limits.model_tokens - self.usage.total
        written = services.writer.write(retell.brief, retell.facts, self._say.language, budget)
        async for sentence in written:
            self.add(sentence.strip(), own_line=own_line and len(self.text) == start)
        self.usage += written.usage
        if written.complete:
            self.add(retell.closing)
        return written.complete

    def _send(self, text: str) -> None:
        for piece in filter(None, _SENTENCE_END.split(text)):
            self._turn.emit("token", {"text": piece})
