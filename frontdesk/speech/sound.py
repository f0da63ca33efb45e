"""Reads a WAV recording, and finds the stretches of it in which somebody speaks."""

import io
import wave

import numpy as np
from numpy.typing import NDArray

from frontdesk.domain.errors import Invalid
from frontdesk.speech import LONGEST_SECONDS

Samples = NDArray[np.float32]
"""One channel at `RATE`, between -1 and 1."""

RATE = 16_000
WINDOW_SECONDS = 30
"""What Whisper hears at once."""
_FRAME = 512
_MARGIN_FRAMES = 10
_SHORTEST_WORD_FRAMES = 4
_AUDIBLE, _ABOVE_NOISE = 0.003, 2


def read_wav(content: bytes) -> Samples:
    try:
        with wave.open(io.BytesIO(content)) as recording:
            channels, width, rate = recording.getparams()[:3]
            if not 8000 <= rate <= 192_000 or width > 4:
                raise wave.Error
            # A recorder that streams cannot go back to write the length, so the header's is not believed.
            frames = recording.readframes((LONGEST_SECONDS + 2) * rate)
    except (wave.Error, EOFError, RuntimeError):
        raise Invalid(
            "The body is not a WAV recording. Send its bytes as 16-bit PCM, at 8 to 192 kHz.", "not_wav"
        ) from None
    count = len(frames) // (width * channels)
    if count > (LONGEST_SECONDS + 1) * rate:
        raise Invalid(f"The recording is longer than {LONGEST_SECONDS} seconds.", "too_long")
    octets = np.frombuffer(frames, np.uint8, count * channels * width).reshape(-1, width)
    if width == 1:
        levels = (octets[:, 0].astype(np.float32) - 128) / 128
    else:
        levels = np.ascontiguousarray(octets[:, -2:]).view("<i2").astype(np.float32) / 32_768
    return _resampled(levels.reshape(-1, channels).mean(axis=1), rate)


def as_wav(samples: Samples) -> bytes:
    with wave.open(file := io.BytesIO(), "wb") as recording:
        recording.setparams((1, 2, RATE, 0, "NONE", ""))
        recording.writeframes((samples.clip(-1, 1) * 32_767).astype("<i2").tobytes())
    return file.getvalue()


def speech_in(samples: Samples) -> list[Samples]:
    """Pieces that fit Whisper's window, cut at pauses. Given silence or noise, it would make words up."""
    frames = samples[: len(samples) // _FRAME * _FRAME].reshape(-1, _FRAME)
    if not len(frames):
        return []
    levels = frames.std(axis=1)
    # Speech rises and falls. A hum or a hiss, however loud, stays near its own quietest.
    is_loud = levels > max(_AUDIBLE, _ABOVE_NOISE * float(np.percentile(levels, 5)))
    spoken = np.flatnonzero(is_loud)
    if len(spoken) < _SHORTEST_WORD_FRAMES:
        return []
    start, end = max(spoken[0] - _MARGIN_FRAMES, 0), min(spoken[-1] + _MARGIN_FRAMES, len(frames))
    most, pieces = WINDOW_SECONDS * RATE // _FRAME, []
    pauses = np.convolve(levels, np.ones(_MARGIN_FRAMES), "same")
    while start < end:
        late = start + most * 2 // 3
        cut = end if end - start <= most else late + int(pauses[late : start + most].argmin())
        if is_loud[start:cut].sum() >= _SHORTEST_WORD_FRAMES:
            pieces.append(frames[start:cut].ravel())
        start = cut
    return pieces


def _resampled(samples: Samples, rate: int) -> Samples:
    count = len(samples) * RATE // rate
    if rate == RATE or not count:
        return samples[:count]
    return (np.fft.irfft(np.fft.rfft(samples), count) * count / len(samples)).astype(np.float32)
