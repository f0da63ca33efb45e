import numpy as np

from frontdesk.speech.sound import RATE, as_wav
from tests.desk import answer
from tests.speech.recordings import spoken, transcribing_provider


async def test_a_visitors_speech_goes_to_the_provider_within_limits(open_desk):
    with transcribing_provider(" 請問你們幾點開門？ ") as provider:
        desk = await open_desk(
            transcription_model="ears-1",
            openai_base_url=provider.url,
            openai_api_key="k-123456789",
            rate_limit=5,
        )

        async def send(content):
            return await desk.request("POST", "/transcriptions", content=content)

        speech = spoken("请问你们几点开门", "cmn-latn-pinyin")
        assert answer(await send(speech)) == {"text": "请问你们几点开门？"}
        assert answer(await send(as_wav(np.zeros(RATE)))) == {"text": ""}
        assert (await send(b"\x1aE\xdf\xa3 webm")).json()["code"] == "not_wav"
        assert (await send(as_wav(np.zeros(70 * RATE)))).json()["code"] == "too_long"
        [(path, key, body)] = provider.requests
        assert (path, key) == ("/v1/audio/transcriptions", "Bearer k-123456789")
        assert b"ears-1" in body and b"WAVEfmt" in body

        provider.status = 500
        failed = await send(speech)
        assert failed.status_code == 503 and "127.0.0.1" not in failed.text
        assert (await send(speech)).status_code == 429
        assert await desk.rows("threads") == []
