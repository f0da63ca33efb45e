"""Every error as an RFC 9457 problem document."""

import logging
from collections.abc import Mapping
from http import HTTPStatus
from typing import Any

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from pydantic import BaseModel, Field
from starlette.exceptions import HTTPException

from frontdesk.database.faults import Unavailable
from frontdesk.domain.calls import Outcome
from frontdesk.domain.errors import (
    UNEXPECTED,
    Conflict,
    Forbidden,
    Invalid,
    Missing,
    Refusal,
    Throttled,
    Unauthenticated,
    field_facts,
)
from frontdesk.domain.text import storable
from frontdesk.protocols.strict_json import broken_rule

log = logging.getLogger(__name__)

MEDIA_TYPE = "application/problem+json"


STATUSES = {Unauthenticated: 401, Forbidden: 403, Missing: 404, Conflict: 409, Invalid: 422, Throttled: 429}


class Problem(BaseModel):
    type: str = "about:blank"
    title: str
    status: int
    detail: str
    code: str = Field(description="The cause, for programs.")
    field: str | None = Field(None, description="The argument that is wrong, as a path.")
    rule: str | None = Field(None, description="How it is wrong, such as `string_too_long`.")
    limit: str | None = None


def document(status: int, detail: str, code: str = "", **facts: str) -> dict[str, Any]:
    title = HTTPStatus(status)
    code = code or title.name.lower()
    told = Problem(title=title.phrase, status=status, detail=storable(detail), code=code, **storable(facts))
    return told.model_dump(exclude_none=True)


def problem(
    status: int, detail: str, code: str = "", headers: Mapping[str, str] | None = None, **facts: str
) -> JSONResponse:
    return JSONResponse(document(status, detail, code, **facts), status, headers, MEDIA_TYPE)


def refusal_in(outcome: Outcome) -> Exception:
    """Why a tool call failed, as the error that answers with the fitting status."""
    message = str(outcome.result.get("error", "The call failed."))
    if outcome.code == "unavailable":
        return Unavailable(message, message)
    kind = next((each for each in STATUSES if each.__name__ == outcome.result.get("kind")), Invalid)
    return kind(message, outcome.code, **field_facts(outcome.result))


def result_of(outcome: Outcome) -> dict[str, Any]:
    if outcome.status != "done":
        raise refusal_in(outcome)
    return outcome.result


def documented(*statuses: int) -> dict[int | str, dict[str, Any]]:
    content = {MEDIA_TYPE: {"schema": Problem.model_json_schema()}}
    return {status: {"description": HTTPStatus(status).phrase, "content": content} for status in statuses}


def handle_errors(app: FastAPI) -> None:
    @app.exception_handler(Refusal)
    async def refused(request: Request, refusal: Refusal) -> JSONResponse:
        headers = {"WWW-Authenticate": "Bearer"} if isinstance(refusal, Unauthenticated) else {}
        if "retry_after" in refusal.facts:
            headers["Retry-After"] = str(refusal.facts["retry_after"])
        return problem(
            STATUSES[type(refusal)], str(refusal), refusal.code, headers, **field_facts(refusal.facts)
        )

    @app.exception_handler(RequestValidationError)
    async def malformed(request: Request, error: RequestValidationError) -> JSONResponse:
        first = error.errors()[0]
        if first["type"] == "json_invalid":
            cause = f"{first['ctx']['error']}, at character {first['loc'][1]}"
            return problem(400, f"The body is not valid JSON: {cause}.", "malformed_json")
        if first["loc"] == ("body",) and not isinstance(first["input"], dict):
            return problem(422, "Send a JSON object, with Content-Type: application/json.", "invalid")
        if first["loc"][0] == "path" and first["type"] == "literal_error":
            return problem(404, f'There is no "{first["input"]}". Use {first["ctx"]["expected"]}.', "missing")
        place = ".".join(map(str, first["loc"][1:] or first["loc"]))
        return problem(
            422,
            f"{place}: {first['msg'].removeprefix('Value error, ')}.",
            "invalid",
            None,
            **broken_rule(place, first),
        )

    @app.exception_handler(HTTPException)
    async def unroutable(request: Request, error: HTTPException) -> JSONResponse:
        return problem(error.status_code, error.detail, headers=error.headers)

    @app.exception_handler(Unavailable)
    async def unavailable(request: Request, error: Unavailable) -> JSONResponse:
        log.warning("%s", error)
        return problem(503, error.public, "unavailable", {"Retry-After": "2"})

    @app.exception_handler(Exception)
    async def fault(request: Request, error: Exception) -> JSONResponse:
        return problem(500, UNEXPECTED, "fault")
