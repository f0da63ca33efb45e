"""Chooses who turns speech into text: the provider if a model there is named, else Whisper here."""

import asyncio
from functools import cached_property
from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING

from frontdesk.service.readers import shared_encoder
from frontdesk.settings import Settings, revealed
from frontdesk.speech import Transcriber, Transcript
from frontdesk.understanding.chat.provider import OPENAI

if TYPE_CHECKING:
    from frontdesk.speech.dictation import Dictation, Ear

_VOICE_EXTRA = "opencc"


class Voice:
    """Imports and loads nothing until somebody speaks."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings

    async def transcribe(self, wav: bytes, language: str | None = None) -> Transcript:
        await asyncio.to_thread(import_module, "frontdesk.speech.dictation")
        return await self._dictation.transcribe(wav, language)

    @cached_property
    def _dictation(self) -> "Dictation":
        from frontdesk.speech.dictation import Dictation

        return Dictation(self._ear)

    def _ear(self) -> "Ear":
        settings = self._settings
        if settings.transcription_model:
            from frontdesk.speech.endpoint import Endpoint

            address, key = settings.openai_base_url or OPENAI, revealed(settings.openai_api_key)
            return Endpoint(settings.transcription_model, address, key, settings.model_timeout)
        from frontdesk.speech.whisper import Whisper

        return Whisper(settings.whisper_model, shared_encoder().cache_dir)


def transcriber_of(settings: Settings) -> Transcriber | None:
    return Voice(settings) if settings.transcription_model or find_spec(_VOICE_EXTRA) else None
