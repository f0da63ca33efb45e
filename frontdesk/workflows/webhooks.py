"""The endpoints that staff have registered, and what each was sent."""

import base64
import ipaddress
import secrets
import socket
from collections.abc import Collection
from contextlib import suppress
from datetime import datetime
from typing import Any, Literal

import httpx
import sqlalchemy as sa
from pydantic import BaseModel, Field

from frontdesk.checkpoints.paging import Page, page
from frontdesk.database.engine import lock
from frontdesk.database.outbox import EventType
from frontdesk.database.tables.workflows import webhook_deliveries, webhooks
from frontdesk.domain.errors import Conflict, Invalid, Missing

_MOST = 20


class Webhook(BaseModel):
    id: str
    url: str
    events: list[EventType]
    created_at: datetime
    disabled_at: datetime | None = Field(description="When it answered 410 Gone. Register it again.")


class NewWebhook(Webhook):
    secret: str = Field(description="Verifies each request. It is shown only now.")


class Delivery(BaseModel):
    event_id: str = Field(description="The `webhook-id` header.")
    type: str
    status: Literal["waiting", "done", "failed"]
    attempts: int
    problem: str | None
    created_at: datetime
    tried_at: datetime | None


def register(connection: sa.Connection, url: str, events: Collection[EventType], now: datetime) -> NewWebhook:
    check_url(url)
    lock(connection, "webhooks")
    if len(listed(connection)) >= _MOST:
        raise Conflict(f"There may be {_MOST} webhooks. Delete one first.", "too_many_webhooks")
    insert = webhooks.insert().values(
        id=f"wh_{secrets.token_hex(12)}",
        url=url,
        secret=f"whsec_{base64.b64encode(secrets.token_bytes(32)).decode()}",
        events=" ".join(dict.fromkeys(events)),
        created_at=now,
    )
    return NewWebhook.model_validate(_fields(connection.execute(insert.returning(webhooks)).one()))


def listed(connection: sa.Connection) -> list[Webhook]:
    rows = connection.execute(sa.select(webhooks).order_by(webhooks.c.created_at.desc()))
    return [Webhook.model_validate(_fields(row)) for row in rows]


def delete(connection: sa.Connection, webhook_id: str) -> None:
    _require(connection, webhook_id)
    connection.execute(webhooks.delete().filter_by(id=webhook_id))


def deliveries(connection: sa.Connection, webhook_id: str, after: str | None, limit: int) -> Page[Delivery]:
    _require(connection, webhook_id)
    query = sa.select(webhook_deliveries).filter_by(webhook_id=webhook_id)
    order = (webhook_deliveries.c.created_at, webhook_deliveries.c.id)
    return page(connection, query, order, lambda row: Delivery.model_validate(row._asdict()), after, limit)


def _require(connection: sa.Connection, webhook_id: str) -> None:
    if connection.scalar(sa.select(webhooks.c.id).filter_by(id=webhook_id)) is None:
        raise Missing("There is no such webhook.", "unknown_webhook")


def _fields(row: sa.Row[Any]) -> dict[str, Any]:
    return row._asdict() | {"events": row.events.split()}


def check_url(written: str) -> None:
    """Reads only the text: where a name leads is checked at each delivery."""
    try:
        url = httpx.URL(written)
        whole = url.scheme in ("http", "https") and url.host and 0 <= (url.port or 0) < 2**16
    except (httpx.InvalidURL, ValueError):
        whole = False
    if not whole or len(written.split()) > 1:
        raise Invalid("url: write it in full, starting with https:// or http://.", "bad_url")
    if url.userinfo:
        raise Invalid("url: leave out the user and password; the signature shows who is calling.", "bad_url")
    if is_no_server(url.host):
        raise Invalid(f"url: {url.host} is not the address of a server.", "bad_url")


def is_no_server(host: str) -> bool:
    """A cloud's metadata service, for one, is link-local."""
    address = _address_in(host)
    return address is not None and (address.is_link_local or address.is_multicast or address.is_unspecified)


def _address_in(host: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    """In any spelling that a resolver takes for an address, such as one number, or IPv4 within IPv6."""
    with suppress(OSError, ValueError):
        return ipaddress.IPv4Address(socket.inet_aton(host))
    with suppress(ValueError):
        address = ipaddress.IPv6Address(host)
        return address.ipv4_mapped or address
    return None
