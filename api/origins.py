"""Which other sites' pages may call the desk through someone's browser."""

from collections.abc import Iterable

from fastapi import Depends, Request
from fastapi.requests import HTTPConnection
from starlette.middleware.cors import CORSMiddleware
from starlette.types import ASGIApp, Receive, Scope, Send

from frontdesk.api.context import Parts
from frontdesk.domain.errors import Forbidden
from frontdesk.protocols.origins import is_welcome

STUDIO = "https://smith.langchain.com"

_OPEN_TO_SITES = ("chat", "langgraph", "ag-ui")


class AllowSites:
    """CORS, for the routes that a site's own chat front end calls. No cookie is ever a credential."""

    def __init__(self, app: ASGIApp, sites: Iterable[str]) -> None:
        self._app = app
        self._open = CORSMiddleware(
            app,
            allow_origins=[site.lower() for site in sites],
            allow_methods=["*"],
            allow_headers=["*"],
            allow_private_network=True,
            expose_headers=["Location", "Content-Location", "Retry-After"],
        )

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        is_open = scope["type"] == "http" and scope["path"][1:].partition("/")[0] in _OPEN_TO_SITES
        await (self._open if is_open else self._app)(scope, receive, send)


def check_origin(connection: HTTPConnection, sites: Iterable[str], remedy: str) -> None:
    if not is_welcome(connection.headers.get("origin"), connection.headers.get("host", ""), sites):
        raise Forbidden(f"Pages of that origin may not connect. {remedy}", "foreign_origin")


async def _own_pages_only(request: Request, service: Parts) -> None:
    check_origin(request, [service.desk.services.public_url], "Only the desk's own pages may.")


OWN_PAGES_ONLY = Depends(_own_pages_only)
"""For a route that takes any content type, where a browser lets another site's page post unasked."""
