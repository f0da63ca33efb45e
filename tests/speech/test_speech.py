import numpy as np
import pytest

from frontdesk.domain.errors import SetupError
from frontdesk.speech import whisper_files
from frontdesk.speech.dictation import Dictation
from frontdesk.speech.sound import RATE, WINDOW_SECONDS, as_wav, read_wav, speech_in
from frontdesk.speech.whisper import Whisper
from frontdesk.understanding.encoder import Encoder
from tests.speech.recordings import spoken

WORDS = "The coffee was cold and the service was very slow today."


async def test_whisper_hears_speech_from_a_model_folder_and_invents_none(tmp_path):
    folder = whisper_files.prepare("openai/whisper-tiny", Encoder().cache_dir)
    whisper = Whisper(str(folder), tmp_path)
    dictation = Dictation(lambda: whisper)
    heard = (await dictation.transcribe(spoken(WORDS))).text.lower()
    assert "coffee was cold" in heard and "very slow" in heard
    chinese = spoken("你好，我们明天下午三点开会，谢谢", "cmn-latn-pinyin", speed=150)
    assert "明天下午" in (await dictation.transcribe(chinese, "zh")).text

    seconds = np.arange(4 * RATE) / RATE
    hiss = np.random.default_rng(0).normal(0, 0.1, len(seconds))
    knocks = hiss * 4 * np.exp(-20 * (seconds % 0.7))
    for sound in (seconds[:0], 0 * seconds, hiss, 0.4 * np.sin(2765 * seconds), knocks):
        assert (await dictation.transcribe(as_wav(sound))).text == ""


def test_a_long_recording_is_cut_at_a_pause():
    sentence = np.concatenate([read_wav(spoken(WORDS)), np.zeros(RATE, np.float32)])
    first, second = speech_in(np.tile(sentence, 45 * RATE // len(sentence)))
    assert max(len(first), len(second)) <= WINDOW_SECONDS * RATE
    assert np.abs(np.concatenate([first[-800:], second[:800]])).max() < 0.01


def test_a_folder_that_holds_no_model_is_named(tmp_path):
    with pytest.raises(SetupError, match=r"FRONTDESK_WHISPER_MODEL.*model\.safetensors"):
        Whisper(str(tmp_path), tmp_path)
