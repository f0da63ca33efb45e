"""Refuses a request that another site's page sent through someone's browser."""

from collections.abc import Iterable

from fastapi.requests import HTTPConnection

from domain.errors import Forbidden
from domain.origins import is_welcome


def check_origin(connection: HTTPConnection, sites: Iterable[str], remedy: str) -> None:
    if not is_welcome(connection.headers.get("origin"), connection.headers.get("host", ""), sites):
        raise Forbidden(f"Pages of that origin may not connect. {remedy}", "foreign_origin")
