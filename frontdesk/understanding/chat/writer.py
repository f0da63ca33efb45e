"""Has a model word an answer from facts, and lets it out one checked sentence at a time."""

import json
import logging
from collections.abc import AsyncGenerator, Mapping
from contextlib import aclosing, suppress
from typing import Any

from frontdesk.domain.usage import Usage
from frontdesk.understanding.chat.checks import Facts
from frontdesk.understanding.chat.completion import Budget, Completion
from frontdesk.understanding.chat.faults import ProviderError
from frontdesk.understanding.chat.lexicon import lexicon_for
from frontdesk.understanding.chat.prompt import to_write
from frontdesk.understanding.chat.provider import Provider
from frontdesk.understanding.chat.sentences import split

logger = logging.getLogger(__name__)


class Writer:
    def __init__(self, provider: Provider) -> None:
        self._provider = provider

    def write(self, brief: str, facts: Mapping[str, Any], language: str, budget: int) -> "Writing":
        """`budget` is the tokens that the turn has left. Only `facts` can support a sentence, not `brief`."""
        return Writing(self._provider, brief, facts, language, budget)


class Writing:
    """Iterate it once. Each sentence brings the space before it, so `"".join` gives the text."""

    def __init__(
        self, provider: Provider, brief: str, facts: Mapping[str, Any], language: str, budget: int
    ) -> None:
        self.complete = False
        """Whether all of the text came, and passed. If not, drop the sentences so far."""
        written = json.dumps(facts, ensure_ascii=False, default=str)
        self._facts = Facts(json.loads(written))
        self._language = language
        self._budget = Budget(budget)
        self._stream = provider.stream(to_write(brief, written, lexicon_for(language).name), self._budget)

    @property
    def usage(self) -> Usage:
        return self._budget.usage

    async def __aiter__(self) -> AsyncGenerator[str]:
        shown = ""
        with suppress(ProviderError):
            async with aclosing(self._stream) as stream:
                completion = Completion()
                async for completion in stream:
                    text = completion.text
                    if not text.startswith(shown):
                        return  # What was shown has turned out to be the model's thoughts.
                    for sentence in split(text[len(shown) :], ended=completion.finish == "stop"):
                        if not self._facts.support(sentence, self._language):
                            logger.info("Chat model: dropped a text that went beyond its facts.")
                            return
                        shown += sentence
                        yield sentence
                self.complete = bool(shown) and completion.finish == "stop"
