"""The route for speech to text."""

from typing import Annotated

from fastapi import APIRouter, Query, Request

from frontdesk.api.context import COUNTED, Anyone, Parts
from frontdesk.api.problems import documented
from frontdesk.database.faults import Unavailable
from frontdesk.domain.errors import Missing, SetupError
from frontdesk.locales import Language
from frontdesk.speech import Transcript

router = APIRouter(tags=["Voice"])

Expected = Annotated[Language | None, Query(description="Settles a doubt about the language.")]
_WAV = {"required": True, "content": {"audio/wav": {"schema": {"type": "string", "format": "binary"}}}}


@router.post(
    "/transcriptions",
    responses=documented(404, 413, 429),
    dependencies=[COUNTED],
    openapi_extra={"requestBody": _WAV},
)
async def transcribe(
    request: Request, caller: Anyone, service: Parts, language: Expected = None
) -> Transcript:
    """The words in a WAV recording of up to a minute. Neither is stored, and no turn is started.

    The WAV must be PCM. It is 429 `busy` while other recordings wait, and 429 `preparing` while the model is
    being downloaded or loaded.
    """
    if service.transcriber is None:
        raise Missing(
            "This desk has no voice. Install its `voice` extra, or set FRONTDESK_TRANSCRIPTION_MODEL.",
            "no_voice",
        )
    try:
        return await service.transcriber.transcribe(await request.body(), language)
    except SetupError as error:
        raise Unavailable(str(error), "Speech cannot be transcribed just now. Type instead.") from None
