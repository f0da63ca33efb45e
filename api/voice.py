"""The route for speech to text."""

from fastapi import APIRouter, Request

from api.context import COUNTED, Anyone, Parts
from api.problems import documented
from database.engine import Unavailable
from domain.errors import Missing, SetupError
from domain.speech import Transcript

router = APIRouter(tags=["Voice"])

_WAV = {"required": True, "content": {"audio/wav": {"schema": {"type": "string", "format": "binary"}}}}


@router.post(
    "/transcriptions",
    responses=documented(404, 413, 429),
    dependencies=[COUNTED],
    openapi_extra={"requestBody": _WAV},
)
async def transcribe(request: Request, caller: Anyone, service: Parts) -> Transcript:
    """The words in a WAV recording of up to a minute. Neither is stored, and no turn is started."""
    if service.transcriber is None:
        raise Missing(
            "This desk has no voice. Install frontdesk[voice], or set FRONTDESK_TRANSCRIPTION_MODEL.",
            "no_voice",
        )
    try:
        return await service.transcriber.transcribe(await request.body())
    except SetupError as error:
        raise Unavailable(str(error), "Speech cannot be transcribed just now. Type instead.") from None
