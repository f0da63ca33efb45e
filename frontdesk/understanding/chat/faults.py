"""Names what went wrong at a provider, and its fix.

Providers echo keys and messages in their errors, so their words are read here and never repeated.
"""

import re
from collections.abc import Mapping
from contextlib import suppress
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from typing import Literal

from frontdesk.domain.errors import FrontdeskError

Cause = Literal[
    "no_key", "key", "forbidden", "credit", "model", "address", "unreachable", "rate", "server",
    "stall", "cut", "garbled", "context", "filtered", "refused", "budget",
    "options", "no_tools", "thinking", "long", "empty",
]  # fmt: skip

LINES: dict[Cause, str] = {
    "no_key": "{host} needs a key; set OPENAI_API_KEY, or OPENAI_BASE_URL for a local server",
    "key": "{host} refused the API key; check OPENAI_API_KEY",
    "forbidden": '{host} denies access to "{model}"; check what OPENAI_API_KEY may use, and from where',
    "credit": "the account at {host} is out of credit; top it up",
    "model": '{host} does not know the model "{model}"; check FRONTDESK_MODEL',
    "address": "{host} has no chat API at that path; check OPENAI_BASE_URL, which usually ends in /v1",
    "unreachable": "cannot reach {host}; check OPENAI_BASE_URL and that the server is running",
    "rate": "{host} is limiting the rate of requests; wait, or raise the account's rate limit or quota",
    "server": "{host} has a server error; check its status page or its log",
    "stall": "{host} did not answer in time; use a faster model or raise FRONTDESK_MODEL_TIMEOUT",
    "cut": "{host} broke off in the middle of an answer; check its log and any proxy on the way",
    "garbled": "{host} did not answer as a chat API; check OPENAI_BASE_URL, which usually ends in /v1",
    "context": 'a prompt did not fit "{model}"; give the model a context of 16384 tokens or more',
    "filtered": "{host} refused a message for its content; if that is common, check its content filter",
    "refused": '{host} refused a request; check that FRONTDESK_MODEL ("{model}") is a chat model',
    "options": "{host} refused a request; check FRONTDESK_MODEL_OPTIONS against its documentation",
    "no_tools": '"{model}" does not call tools; choose a model that does, or turn tool calling on at {host}',
    "thinking": '"{model}" spent all its tokens on thinking; turn that off in FRONTDESK_MODEL_OPTIONS',
    "long": '"{model}" ran out of tokens in mid-answer; raise max_tokens in FRONTDESK_MODEL_OPTIONS',
    "empty": '"{model}" gave an empty answer; if that is common, check the log at {host} or change the model',
    "budget": "a prompt did not fit the token budget; raise limits.model_tokens in frontdesk.toml",
}

ABOUT_ONE_REQUEST: frozenset[Cause] = frozenset(
    {"context", "filtered", "refused", "options", "budget", "thinking", "long", "empty"}
)
"""One person's message can cause these, so they must not take the model from everyone."""

_BY_STATUS: dict[int, Cause] = {
    401: "key", 402: "credit", 403: "forbidden", 404: "address", 405: "address", 408: "stall",
    413: "context", 429: "rate",
}  # fmt: skip
_BY_WORDS: dict[Cause, str] = {
    # First, since these errors quote the person, who could write any of the words below.
    "filtered": r"content.(filter|policy|exists risk)|data.?inspection|flagged",
    # Elsewhere, as at DashScope, `insufficient_quota` is a limit on tokens a minute.
    "credit": r"openai\.com.*insufficient_quota|insufficient.balance|arrearage|credits are depleted",
    "no_tools": r"(not|n't|that) support (tool|function)|enable-auto-tool-choice|requires --jinja"
    r"|(tools?|tool use|(tool|function) calling)\W+(is|are) not (supported|enabled)",
    "model": r"(model|deployment).?not.?(found|exist)|(unknown|invalid|no such|not a valid) model"
    r"|model(s/| )\S+ ((is )?not found|does not exist)",
    "key": r"(invalid|incorrect|pass a valid).api.key|api.key.(not.valid|expired)",
    "forbidden": r"location is not supported",
    "context": r"context.(length|size|window)|prompt is too long|range of input length|input token count",
    "thinking": r"model output limit was reached",
}


class ProviderError(FrontdeskError):
    """The model cannot serve this call. The message is safe to show."""


class BrokenOff(Exception):
    """The connection failed in the middle of an answer that was not streamed."""


def words_of(error: Exception) -> str:
    """All that the provider said. The error's own text leaves out a body that is a list, as Gemini's is."""
    return f"{error} {getattr(error, 'body', '')}"


def cause_of(error: Exception, host: str, *, midway: bool) -> Cause:
    import openai

    if isinstance(error, TimeoutError):
        return "stall"
    if isinstance(error, BrokenOff):
        return "cut"
    if isinstance(error, UnicodeEncodeError):
        return "key"  # Only a header can hold what cannot be encoded.
    if isinstance(error, openai.APIConnectionError):
        return "cut" if midway else "unreachable"
    if not isinstance(error, openai.APIError):
        return "cut" if midway else "garbled"
    # An error that follows a 200 has its status, if any, as its code.
    code = str(error.code)
    status: int = getattr(error, "status_code", int(code) if re.fullmatch(r"[45]\d\d", code) else 500)
    if status != 401:
        for cause, words in _BY_WORDS.items():
            if re.search(words, f"{host} {words_of(error)}", re.IGNORECASE):
                return cause
    return _BY_STATUS.get(status, "server" if status >= 500 else "refused")


def retry_after(error: Exception) -> float | None:
    """The seconds that the provider asks us to wait, if it says."""
    headers: Mapping[str, str] = getattr(getattr(error, "response", None), "headers", {})
    written = headers.get("retry-after", "").strip()
    if in_body := re.search(r"retryDelay\W+([\d.]+)s", words_of(error)):  # Gemini sends no header.
        written = written or in_body[1]
    if re.fullmatch(r"\d+(\.\d+)?", written):
        return float(written)
    with suppress(ValueError, TypeError):
        sent = parsedate_to_datetime(headers["date"]) if "date" in headers else datetime.now(UTC)
        return max((parsedate_to_datetime(written) - sent).total_seconds(), 0)
    return None
