"""Chooses the understanding: a chat model if one is set, with the embedded one behind it."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from functools import cache

from domain.business import Business
from frontdesk.settings import Settings, revealed
from jobs.intents import built_in_intents
from language.chat.provider import Provider
from language.chat.understanding import ChatUnderstanding
from language.embedded import EmbeddedUnderstanding
from language.encoder import Encoder
from language.understanding import Understanding


@dataclass(frozen=True)
class Hearing:
    understanding: Understanding
    provider: Provider | None = None


@cache
def shared_encoder() -> Encoder:
    return Encoder()


def embedded(business: Business) -> EmbeddedUnderstanding:
    """It loads when it is first used."""
    return EmbeddedUnderstanding(shared_encoder(), built_in_intents(), business)


@asynccontextmanager
async def hearing(settings: Settings, business: Business) -> AsyncIterator[Hearing]:
    """Ready for use on entry."""
    own = await asyncio.to_thread(embedded, business)
    if settings.model is None:
        await asyncio.to_thread(own.load)
        yield Hearing(own)
        return
    key, address = revealed(settings.openai_api_key), settings.openai_base_url
    provider = await asyncio.to_thread(Provider, settings.model, key, address, settings.model_timeout)
    try:
        await provider.check()
        if provider.problem:
            await asyncio.to_thread(own.load)
        by_model = ChatUnderstanding(provider, built_in_intents(), business, own)
        await asyncio.to_thread(by_model.load)
        yield Hearing(by_model, provider)
    finally:
        await provider.aclose()
