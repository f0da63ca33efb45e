"""Whisper on this machine.

faster-whisper 1.2 needs `tokenizers` below 1, and loads only models converted beforehand. We convert OpenAI's
own files, with no PyTorch.
"""

import os
import zlib
from collections.abc import Sequence
from pathlib import Path

import ctranslate2
from tokenizers import Tokenizer

from frontdesk.domain.errors import SetupError
from frontdesk.locales import LANGUAGES
from frontdesk.speech import whisper_files
from frontdesk.speech.sound import RATE, Samples
from frontdesk.speech.spectrum import spectrogram

_LANGUAGES = [f"<|{language}|>" for language in LANGUAGES]
"""The desk speaks no others, and on a few words Whisper often takes these for one of its other 97."""
_EXPECTED_ODDS = 20
_THREADS = max(1, min((os.cpu_count() or 1) - 1, 4))
_TOKENS_A_SECOND = 12
# Both are OpenAI's own signs of a failed reading.
_UNSURE, _REPETITIVE = -1.0, 2.4


class Whisper:
    """Making one downloads and converts the model if need be. Everything blocks."""

    def __init__(self, model: str, cache_dir: Path) -> None:
        folder = whisper_files.prepare(model, cache_dir)
        try:
            self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json")).compile()
            self._model = ctranslate2.models.Whisper(str(folder), compute_type="int8", intra_threads=_THREADS)
        except Exception as error:  # tokenizers raises no narrower type
            raise SetupError(
                f"Whisper in {folder} cannot be read ({error}). Replace or delete that folder."
            ) from error

    def hear(self, pieces: Sequence[Samples], language: str | None) -> str:
        return "".join(self._hear(piece, language) for piece in pieces)

    def _hear(self, piece: Samples, language: str | None) -> str:
        features = spectrogram(piece, self._model.n_mels)[None]
        heard = self._model.encode(ctranslate2.StorageView.from_array(features))
        prompt = ["<|startoftranscript|>", "<|notimestamps|>"]
        if self._model.is_multilingual:
            chances = dict(self._model.detect_language(heard)[0])
            if (expected := f"<|{language}|>") in chances:
                chances[expected] *= _EXPECTED_ODDS
            prompt[1:1] = [max(_LANGUAGES, key=lambda each: chances.get(each, 0)), "<|transcribe|>"]
        # CTranslate2 generates half of `max_length` at most.
        longest = min(2 * (16 + _TOKENS_A_SECOND * len(piece) // RATE), 448)
        for no_repeats in (0, 3):
            [result] = self._model.generate(
                heard,
                [prompt],
                beam_size=3,
                max_length=longest,
                no_repeat_ngram_size=no_repeats,
                return_scores=True,
                return_no_speech_prob=True,
            )
            text: str = self._tokenizer.decode(result.sequences_ids[0])
            if len(text.encode()) <= _REPETITIVE * len(zlib.compress(text.encode())):
                break
        return "" if result.no_speech_prob > 0.6 and result.scores[0] < _UNSURE else text
