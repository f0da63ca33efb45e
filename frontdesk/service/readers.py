"""Chooses the understanding: a chat model if one is set, with the embedded one behind it."""

import asyncio
from collections.abc import AsyncIterator, Mapping
from contextlib import aclosing, asynccontextmanager
from dataclasses import dataclass
from datetime import datetime
from functools import cache

from frontdesk.domain.business import Business
from frontdesk.jobs.built_in import built_in_jobs
from frontdesk.settings import Settings, models_folder, revealed
from frontdesk.understanding.chat.agent import Agent
from frontdesk.understanding.chat.fallback import ModelFirst
from frontdesk.understanding.chat.provider import Provider
from frontdesk.understanding.embedded import EmbeddedUnderstanding
from frontdesk.understanding.encoder import Encoder
from frontdesk.understanding.exact import read_exactly
from frontdesk.understanding.reader import Intent, Situation, Understanding


@dataclass(frozen=True)
class Readers:
    understanding: Understanding
    """The embedded reader. Behind a chat model it loads only if it is needed."""
    provider: Provider | None = None

    @property
    def agent(self) -> Agent | None:
        return Agent(self.provider, shared_encoder()) if self.provider else None

    def best(self, business: Business, intents: Mapping[str, Intent]) -> Understanding:
        """For a text that stands outside any conversation."""
        return (
            ModelFirst(agent, self.understanding, business, intents)
            if (agent := self.agent)
            else self.understanding
        )

    def following(self, business: Business) -> "Readers":
        """For new settings. It blocks only if they give it something to learn."""
        own = self.understanding
        return (
            Readers(own.following(business), self.provider)
            if isinstance(own, EmbeddedUnderstanding)
            else self
        )


@cache
def shared_encoder() -> Encoder:
    return Encoder(models_folder())


def embedded(business: Business, intents: Mapping[str, Intent] | None = None) -> EmbeddedUnderstanding:
    """It loads when it is first used."""
    return EmbeddedUnderstanding(shared_encoder(), intents or built_in_jobs(), business)


def provider_of(settings: Settings) -> Provider | None:
    if settings.model is None:
        return None
    key, address = revealed(settings.openai_api_key), settings.openai_base_url
    return Provider(settings.model, key, address, settings.model_timeout, options=settings.model_options)


@asynccontextmanager
async def open_readers(
    settings: Settings, business: Business, intents: Mapping[str, Intent] | None = None
) -> AsyncIterator[Readers]:
    """Ready for use on entry."""
    own = await asyncio.to_thread(embedded, business, intents)
    if (provider := await asyncio.to_thread(provider_of, settings)) is None:
        await asyncio.to_thread(own.load)
        yield Readers(own)
        return
    async with aclosing(provider):
        await provider.check()
        if provider.problem:
            await asyncio.to_thread(own.load)
        # Compiles the patterns, so that the first turn does not have to.
        await asyncio.to_thread(read_exactly, "Hello there", Situation(datetime(2000, 1, 1), business))
        yield Readers(own, provider)
