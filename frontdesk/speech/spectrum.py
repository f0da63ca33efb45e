"""The log-mel spectrogram that Whisper was trained on."""

from functools import cache

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from frontdesk.speech.sound import RATE, WINDOW_SECONDS, Samples

_WIDTH, _HOP = 400, 160


def spectrogram(samples: Samples, bands: int) -> NDArray[np.float32]:
    """A row for each band and a column for each 10 ms of the window, which silence fills up."""
    padded = np.pad(np.pad(samples, (0, WINDOW_SECONDS * RATE - len(samples))), _WIDTH // 2, "reflect")
    frames = sliding_window_view(padded, _WIDTH)[::_HOP][:-1] * np.hanning(_WIDTH + 1)[:-1]
    loudness = np.log10((_filters(bands) @ (np.abs(np.fft.rfft(frames)) ** 2).T).clip(1e-10))
    return np.ascontiguousarray((loudness.clip(loudness.max() - 8) + 4) / 4, np.float32)


@cache
def _filters(bands: int) -> NDArray[np.float64]:
    """Triangles of equal area on Slaney's scale, which is linear up to 1 kHz and logarithmic above."""
    step = np.log(6.4) / 27
    mels = np.linspace(0, 15 + np.log(RATE / 2000) / step, bands + 2)
    edges = np.where(mels < 15, mels * 200 / 3, 1000 * np.exp(step * (mels - 15)))[:, None]
    low, middle, high = edges[:-2], edges[1:-1], edges[2:]
    pitches = np.fft.rfftfreq(_WIDTH, 1 / RATE)
    heights = np.minimum((pitches - low) / (middle - low), (high - pitches) / (high - middle)).clip(0)
    return heights * 2 / (high - low)  # type: ignore[no-any-return]
