"""Speech to text at an OpenAI-compatible provider."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from urllib.parse import urlsplit

import httpx
import numpy as np

from frontdesk.domain.errors import SetupError
from frontdesk.protocols.origins import is_loopback
from frontdesk.speech.sound import Samples, as_wav


@dataclass(frozen=True)
class Endpoint:
    model: str
    base_url: str = field(repr=False)
    api_key: str | None = field(repr=False)
    seconds: float

    def hear(self, pieces: Sequence[Samples], language: str | None) -> str:
        """The language is not passed on: there it would be an order, and not a hint."""
        address = urlsplit(self.base_url)
        # The HTTP library logs every address, so a password moves out of it.
        plain = address._replace(
            netloc=address.netloc.rpartition("@")[2], path=f"{address.path.rstrip('/')}/audio/transcriptions"
        )
        try:
            given = httpx.URL(self.base_url)
            answer = httpx.post(
                plain.geturl(),
                data={"model": self.model},
                files={"file": ("speech.wav", as_wav(np.concatenate(pieces)), "audio/wav")},
                headers={"Authorization": f"Bearer {self.api_key or 'none'}"},
                auth=(given.username, given.password) if given.userinfo else None,
                timeout=self.seconds,
                trust_env=not is_loopback(address.hostname or ""),
            )
            text = answer.raise_for_status().json()["text"]
        except httpx.HTTPStatusError as error:
            cause = f"answered {error.response.status_code}"
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            cause = f"could not be reached ({type(error).__name__})"
        except (ValueError, KeyError, TypeError):
            cause = "gave no text"
        else:
            return str(text or "")
        raise SetupError(
            f"The transcription endpoint at {plain.netloc} {cause}. "
            "Check FRONTDESK_TRANSCRIPTION_MODEL, OPENAI_BASE_URL and OPENAI_API_KEY."
        )
