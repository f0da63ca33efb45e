"""The small tasks of a chat model outside a conversation's steps. Each gives None if it fails."""

import re
from contextlib import suppress
from dataclasses import dataclass

from pydantic import BaseModel, ValidationError

from frontdesk.domain.business import Business
from frontdesk.domain.slots import Opinion, Sentiment
from frontdesk.understanding.chat.evidence import Evidence, particulars
from frontdesk.understanding.chat.faults import ProviderError
from frontdesk.understanding.chat.prompt import filled
from frontdesk.understanding.chat.provider import Provider
from frontdesk.understanding.messages import Budget, Message, ToolSpec

_MARK = re.compile(r"⟦(\d+)⟧")


class _Verdict(BaseModel):
    sentiment: Sentiment
    topics: dict[str, Sentiment] = {}


_JUDGE = ToolSpec(name="judge", description="Records the opinion.", parameters=_Verdict.model_json_schema())


@dataclass(frozen=True)
class Writer:
    provider: Provider

    async def write(self, brief: str, facts: str, language: str, budget: Budget) -> str | None:
        """Every figure in it must be among the facts."""
        text = (await self._ask(filled("write", brief=brief, language=language), facts, budget)).content
        return (
            text
            if text and _figures(text) <= _figures(facts) and not Evidence([facts]).unsupported(text)
            else None
        )

    async def translate(self, text: str, language: str, budget: Budget) -> str | None:
        """Prices, times, references and links are taken out first and put back after, so none can change."""
        kept, masked = list(particulars(text)), text
        for number, found in reversed(list(enumerate(kept))):
            masked = f"{masked[: found.start()]}⟦{number}⟧{masked[found.end() :]}"
        written = (await self._ask(filled("translate", language=language), masked, budget)).content
        bare = _MARK.sub(" ", written)
        if sorted(_MARK.findall(written)) != sorted(_MARK.findall(masked)) or not _figures(
            _MARK.sub(" ", masked)
        ) <= _figures(bare):
            return None
        if not written or Evidence([], changed=True).unsupported(bare):
            return None
        return _MARK.sub(lambda mark: kept[int(mark[1])][0], written)

    async def opinion(self, text: str, business: Business) -> Opinion | None:
        task = filled("opinion", topics=", ".join(business.all_topics))
        answer = await self._ask(task, text, Budget(business.limits.model_tokens), _JUDGE)
        with suppress(ValidationError, IndexError):
            verdict = _Verdict.model_validate(answer.tool_calls[0].args)
            topics = {topic: view for topic, view in verdict.topics.items() if topic in business.all_topics}
            # A chat model gives no odds, so its confidence is nominal.
            return Opinion(sentiment=verdict.sentiment, confidence=1, topics=topics)
        return None

    async def _ask(self, task: str, text: str, budget: Budget, *tools: ToolSpec) -> Message:
        messages = [Message(role="system", content=task), Message(role="user", content=text)]
        with suppress(ProviderError):
            return await self.provider.complete(messages, budget, tools)
        return Message(role="assistant")


def _figures(text: str) -> set[str]:
    return {each.lstrip("0") for each in re.findall(r"\d+(?:\.\d+)?", text)}
