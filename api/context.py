"""What a route can ask to be handed: the service's parts, and who is calling."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated

from fastapi import Depends, Header, Query, Request
from fastapi.requests import HTTPConnection
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer

from frontdesk.access.credentials import Credentials
from frontdesk.api.limits import RateLimit
from frontdesk.domain.caller import ANONYMOUS, Caller
from frontdesk.domain.errors import Forbidden, Unauthenticated
from frontdesk.folder.interface import Setup
from frontdesk.graph.desk import Desk
from frontdesk.privacy.interface import Registry
from frontdesk.speech import Transcriber
from frontdesk.transfer.interface import Transfers
from frontdesk.workflows.engine import Engine


class _Credential(HTTPBearer):
    async def __call__(self, request: HTTPConnection) -> HTTPAuthorizationCredentials | None:
        """LangGraph's clients send it as `X-Api-Key`."""
        if "authorization" not in request.headers and (key := request.headers.get("x-api-key")):
            return HTTPAuthorizationCredentials(scheme="Bearer", credentials=key)
        return await super().__call__(request)


BEARER = _Credential(
    auto_error=False, scheme_name="bearer", description="A staff key or a token. Visitors need none."
)


@dataclass(frozen=True)
class Service:
    desk: Desk
    credentials: Credentials
    people: Registry
    workflows: Engine
    transfers: Transfers
    transcriber: Transcriber | None
    setup: Setup
    rate_limit: RateLimit
    model: str | None
    model_problem: Callable[[], str | None]
    studio: bool
    """Whether LangGraph Studio's page may call the desk."""


async def _service(request: HTTPConnection) -> Service:
    service: Service = request.app.state.service
    return service


Parts = Annotated[Service, Depends(_service)]


async def _caller(
    request: Request, service: Parts, sent: Annotated[HTTPAuthorizationCredentials | None, Depends(BEARER)]
) -> Caller:
    if sent is not None:
        return await service.credentials.caller(sent.credentials)
    if "authorization" in request.headers:
        raise Unauthenticated("Send the credential as `Authorization: Bearer …`.", "wrong_credential")
    return ANONYMOUS


Anyone = Annotated[Caller, Depends(_caller)]


async def _staff(caller: Anyone) -> Caller:
    if caller == ANONYMOUS:
        raise Unauthenticated("This needs a staff key: `Authorization: Bearer …`.", "no_credential")
    if not caller.is_staff:
        raise Forbidden("Only staff may do that.")
    return caller


Staff = Annotated[Caller, Depends(_staff)]


async def _count(request: Request, service: Parts) -> None:
    service.rate_limit.count(request.client.host if request.client else "")


COUNTED = Depends(_count)

After = Annotated[str | None, Query(max_length=500, description="The `next` of the page before.")]
Limit = Annotated[int, Query(ge=1, le=200)]
RetryKey = Annotated[
    str | None,
    Header(min_length=16, max_length=255, description="A retry with it is answered, not repeated."),
]
