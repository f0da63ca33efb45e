"""Chooses the understanding: a chat model if one is set, with the embedded one behind it."""

import asyncio
from collections.abc import AsyncIterator, Mapping
from contextlib import aclosing, asynccontextmanager
from dataclasses import dataclass
from functools import cache

from frontdesk.domain.business import Business
from frontdesk.jobs.intents import built_in_intents
from frontdesk.settings import Settings, models_folder, revealed
from frontdesk.understanding.chat.provider import Provider
from frontdesk.understanding.chat.understanding import ChatUnderstanding
from frontdesk.understanding.embedded import EmbeddedUnderstanding
from frontdesk.understanding.encoder import Encoder
from frontdesk.understanding.reader import Intent, Understanding


@dataclass(frozen=True)
class Hearing:
    understanding: Understanding
    provider: Provider | None = None
    fallback: EmbeddedUnderstanding | None = None
    """The one behind the chat model."""

    def following(self, business: Business, intents: Mapping[str, Intent]) -> "Hearing":
        """For new settings. It blocks only if they give it something to learn."""
        if isinstance(self.understanding, EmbeddedUnderstanding):
            return Hearing(self.understanding.following(business))
        if self.provider is None or self.fallback is None:
            return self
        own = self.fallback.following(business)
        return Hearing(ChatUnderstanding(self.provider, intents, business, own), self.provider, own)


@cache
def shared_encoder() -> Encoder:
    return Encoder(models_folder())


def embedded(business: Business, intents: Mapping[str, Intent] | None = None) -> EmbeddedUnderstanding:
    """It loads when it is first used."""
    return EmbeddedUnderstanding(shared_encoder(), intents or built_in_intents(), business)


def provider_of(settings: Settings) -> Provider | None:
    if settings.model is None:
        return None
    key, address = revealed(settings.openai_api_key), settings.openai_base_url
    return Provider(settings.model, key, address, settings.model_timeout)


@asynccontextmanager
async def hearing(
    settings: Settings, business: Business, intents: Mapping[str, Intent] | None = None
) -> AsyncIterator[Hearing]:
    """Ready for use on entry."""
    own = await asyncio.to_thread(embedded, business, intents)
    if (provider := await asyncio.to_thread(provider_of, settings)) is None:
        await asyncio.to_thread(own.load)
        yield Hearing(own)
        return
    async with aclosing(provider):
        await provider.check()
        if provider.problem:
            await asyncio.to_thread(own.load)
        by_model = ChatUnderstanding(provider, intents or built_in_intents(), business, own)
        await asyncio.to_thread(by_model.load)
        yield Hearing(by_model, provider, own)
