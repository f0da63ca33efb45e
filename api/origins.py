"""Refuses a request that another site's page sent through someone's browser."""

from collections.abc import Iterable

from fastapi import Depends, Request
from fastapi.requests import HTTPConnection

from frontdesk.api.context import Parts
from frontdesk.domain.errors import Forbidden
from frontdesk.protocols.origins import is_welcome


def check_origin(connection: HTTPConnection, sites: Iterable[str], remedy: str) -> None:
    if not is_welcome(connection.headers.get("origin"), connection.headers.get("host", ""), sites):
        raise Forbidden(f"Pages of that origin may not connect. {remedy}", "foreign_origin")


async def _own_pages_only(request: Request, service: Parts) -> None:
    check_origin(request, [service.desk.services.public_url], "Only the desk's own pages may.")


OWN_PAGES_ONLY = Depends(_own_pages_only)
"""For a route that takes any content type, where a browser lets another site's page post unasked."""
