"""Posts each event to its endpoint, signed as Standard Webhooks are."""

import asyncio
import json
import socket
from contextlib import suppress
from http import HTTPStatus
from typing import Any

import httpx
import sqlalchemy as sa

from frontdesk.access.links import without_link_keys
from frontdesk.database.tables.workflows import webhook_deliveries, webhooks
from frontdesk.services import Services
from frontdesk.workflows.queues import Failure, Queue, Rows
from frontdesk.workflows.webhooks import is_no_server

_ANSWER_SECONDS = 15
_GONE = "The endpoint answered 410 Gone, so it is switched off."
_NO_SERVER = "The endpoint's name leads to {}, which is not the address of a server."
_HOUR = 3600


class WebhookWorker:
    queue = Queue(
        webhook_deliveries,
        webhook_deliveries.c.webhook_id,
        delays=(5, 30, 120, 600, 1800, 2 * _HOUR, 5 * _HOUR, 10 * _HOUR, 24 * _HOUR, 24 * _HOUR),
        spent={"data": {}},
    )

    def __init__(self, services: Services) -> None:
        self._services = services
        self._http: httpx.AsyncClient | None = None

    def serves(self, lane: str) -> bool:
        return True

    def name(self, lane: str) -> str:
        return f"The webhook {lane}"

    async def attempt(self, lane: str, rows: Rows) -> dict[str, Any]:
        query = sa.select(webhooks).filter_by(id=lane, disabled_at=None)
        endpoint = await self._services.database.read(lambda connection: connection.execute(query).first())
        if endpoint is None:
            raise Failure(_GONE, final=True)
        status = await self._post(endpoint, rows[0])
        if status == HTTPStatus.GONE:
            raise Failure(_GONE, final=True)
        if httpx.codes.is_redirect(status):
            raise Failure(f"The endpoint answered {status}. No redirect is followed: register the final URL.")
        if not httpx.codes.is_success(status):
            raise Failure(f"The endpoint answered {status}.")
        return {}

    def gave_up(self, connection: sa.Connection, row: sa.Row[Any], failure: Failure) -> None:
        if str(failure) == _GONE:
            switch_off = webhooks.update().filter_by(id=row.webhook_id, disabled_at=None)
            connection.execute(switch_off.values(disabled_at=self._services.clock()))

    async def aclose(self) -> None:
        if self._http is not None:
            await self._http.aclose()

    async def _post(self, endpoint: sa.Row[Any], event: sa.Row[Any]) -> int:
        from standardwebhooks import Webhook

        payload = {
            "type": event.type,
            "timestamp": event.created_at.isoformat(),
            "data": without_link_keys(event.data),
        }
        body = json.dumps(payload, ensure_ascii=False, separators=(",", ":"))
        headers = {
            "content-type": "application/json",
            "user-agent": "Frontdesk",
            "webhook-id": event.event_id,
            "webhook-timestamp": str(int(event.tried_at.timestamp())),
            "webhook-signature": Webhook(endpoint.secret).sign(event.event_id, event.tried_at, body),
        }
        self._http = self._http or httpx.AsyncClient(follow_redirects=False, timeout=None)
        # A request made apart from the client carries no cookie that another endpoint set.
        request = httpx.Request("POST", endpoint.url, headers=headers, content=body)
        request.extensions["trace"] = _check_peer
        try:
            async with asyncio.timeout(_ANSWER_SECONDS):
                await _check_name(request.url.raw_host)
                # The answer's body is never read, so it can be neither endless nor huge.
                response = await self._http.send(request, stream=True)
                await response.aclose()
        except TimeoutError:
            raise Failure(f"The endpoint did not answer within {_ANSWER_SECONDS} seconds.") from None
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            raise Failure(f"The endpoint could not be reached ({type(error).__name__}).") from None
        return response.status_code


async def _check_name(host: bytes) -> None:
    # A proxy may know a name that this machine does not.
    with suppress(socket.gaierror):
        for *_, (address, *_) in await asyncio.get_running_loop().getaddrinfo(host, None):
            if is_no_server(str(address)):
                raise Failure(_NO_SERVER.format(address))


async def _check_peer(event: str, details: dict[str, Any]) -> None:
    """Before a byte is sent, since a name can lead elsewhere the second time that it is looked up."""
    if event == "connection.connect_tcp.complete":
        stream = details["return_value"]
        if is_no_server(address := stream.get_extra_info("server_addr")[0]):
            await stream.aclose()
            raise Failure(_NO_SERVER.format(address))
