"""Speech to text, by Whisper on this machine or at the provider."""

from typing import Protocol

from pydantic import BaseModel, Field

LONGEST_SECONDS = 60


class Transcript(BaseModel):
    text: str = Field(description="Empty if nobody spoke.")


class Transcriber(Protocol):
    async def transcribe(self, wav: bytes, language: str | None = None) -> Transcript:
        """`language` is the one to expect; the speaker may use another.

        Raises `Invalid` for the recording, `Throttled` when busy, and `SetupError` for the model.
        """
