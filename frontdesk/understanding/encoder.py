"""Turns sentences in any of fifty languages into vectors that lie close when their meanings do."""

import re
import threading
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from frontdesk.understanding import encoder_files
from frontdesk.understanding.vectors import Vectors, remembered

if TYPE_CHECKING:
    from frontdesk.understanding.transformer import Transformer

_MAX_CHARACTERS = 2048
"""The tokenizer keeps the first 128 tokens, so there is no use in giving it more."""
# SQLite and the tokenizer refuse NUL and half a surrogate pair, and JSON can carry both.
_UNREADABLE = re.compile("[\x00\ud800-\udfff]")


class Encoder:
    """Cheap to import and to make. Every method blocks, and may be called from any thread."""

    def __init__(self, cache_dir: Path | None = None) -> None:
        self.cache_dir = cache_dir or Path.home() / ".cache" / "frontdesk"
        self._loading = threading.Lock()
        self._transformer: Transformer | None = None

    def load(self) -> None:
        """Downloads and converts the model if this machine has not yet, then reads it into memory."""
        self._loaded()

    def encode(self, texts: Sequence[str]) -> Vectors:
        """One unit vector for each text."""
        return self._loaded().encode(_readable(texts))

    def encode_cached(self, texts: Sequence[str]) -> Vectors:
        """As `encode`, remembered on disk by sentence. For training sentences, never for people's words."""
        return remembered(self.cache_dir / f"{encoder_files.FOLDER}.vectors", _readable(texts), self.encode)

    def _loaded(self) -> "Transformer":
        with self._loading:
            if self._transformer is None:
                from frontdesk.understanding.transformer import Transformer

                self._transformer = Transformer(encoder_files.prepare(self.cache_dir))
            return self._transformer


def _readable(texts: Sequence[str]) -> list[str]:
    return [_UNREADABLE.sub(" ", text[:_MAX_CHARACTERS]) for text in texts]
