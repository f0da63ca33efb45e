"""Transcribes one recording at a time, off the event loop, with a model that loads at first use."""

import asyncio
import re
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from importlib.util import find_spec
from typing import Protocol

from frontdesk.domain.errors import Throttled
from frontdesk.domain.text import storable
from frontdesk.speech import Transcript
from frontdesk.speech.sound import Samples, read_wav, speech_in

_LONGEST_LINE = 4
_PATIENCE_SECONDS = 25
"""For the model to load. A download takes longer, and goes on after the caller has been told to wait."""
_AFTER_CHINESE = re.compile("(?<=[\u3400-\u9fff])([,?!]) ?")
"""Whisper writes these marks narrow."""
_SOUND_EFFECT = re.compile(r"\[[^\]]*\]|[♪♫\ufffd]")


class Ear(Protocol):
    def hear(self, pieces: Sequence[Samples], language: str | None) -> str: ...


class Dictation:
    def __init__(self, make_ear: Callable[[], Ear]) -> None:
        self._make_ear = make_ear
        self._ear: Future[Ear] | None = None
        self._worker = ThreadPoolExecutor(1, "speech")
        self._in_line = 0

    async def transcribe(self, wav: bytes, language: str | None = None) -> Transcript:
        if self._in_line >= _LONGEST_LINE:
            raise Throttled("Too many recordings are waiting. Try again shortly.", "busy", retry_after=5)
        self._in_line += 1
        try:
            heard = self._worker.submit(self._transcribe, wav, language)
            return Transcript(text=await asyncio.wrap_future(heard))
        finally:
            self._in_line -= 1

    def _transcribe(self, wav: bytes, language: str | None) -> str:
        pieces = speech_in(read_wav(wav))
        return _tidied(self._loaded().hear(pieces, language)) if pieces else ""

    def _loaded(self) -> Ear:
        is_first = self._ear is None
        if self._ear is None:
            self._ear = Future()
            # A daemon, so that a download never holds up a shutdown.
            threading.Thread(target=self._load, args=(self._ear,), daemon=True).start()
        try:
            return self._ear.result(_PATIENCE_SECONDS if is_first else 1)
        except TimeoutError:
            detail = "The speech model is being prepared, only this once. Try again in a minute."
            raise Throttled(detail, "preparing", retry_after=30) from None
        except Exception:
            self._ear = None
            raise

    def _load(self, ear: Future[Ear]) -> None:
        try:
            ear.set_result(self._make_ear())
        except Exception as error:
            ear.set_exception(error)


def _tidied(text: str) -> str:
    text = " ".join(_SOUND_EFFECT.sub("", storable(text)).split())
    if not text.isascii() and find_spec("opencc"):
        from opencc import OpenCC

        text = OpenCC("t2s").convert(text)
    text = _AFTER_CHINESE.sub(lambda mark: chr(ord(mark[1]) + 0xFEE0), text)
    return text if any(map(str.isalnum, text)) else ""
