"""Tells a server's own web pages from other sites', which must not reach it through someone's browser."""

import ipaddress
from collections.abc import Iterable
from urllib.parse import urlsplit

_USUAL_PORTS = {"http": 80, "https": 443}


def is_welcome(origin: str | None, host: str, sites: Iterable[str] = ()) -> bool:
    """`origin` and `host` are the request's headers. Programs send no origin."""
    if origin is None:
        return True
    if (place := _place(origin)) is None:
        return False
    # Anyone can point a name of theirs at this machine, so agreeing with Host counts only for an address.
    is_own = place == _place(f"{place[0]}://{host}") and (place[1] == "localhost" or _address(place[1]))
    return bool(is_own) or place in map(_place, sites)


def is_loopback(name: str) -> bool:
    return name == "localhost" or ((address := _address(name)) is not None and address.is_loopback)


def _address(name: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(name)
    except ValueError:
        return None


def _place(url: str) -> tuple[str, str, int] | None:
    try:
        parts = urlsplit(url)
        return parts.scheme, parts.hostname or "", parts.port or _USUAL_PORTS[parts.scheme]
    except (ValueError, KeyError):
        return None
