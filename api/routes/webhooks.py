"""The routes for webhooks."""

from typing import get_args

from fastapi import APIRouter
from pydantic import BaseModel, Field

from frontdesk.api.context import After, Limit, Parts, Staff
from frontdesk.api.problems import documented
from frontdesk.checkpoints.paging import Page
from frontdesk.database.outbox import EventType
from frontdesk.workflows import webhooks
from frontdesk.workflows.webhooks import Delivery, NewWebhook, Webhook

router = APIRouter(tags=["Webhooks"], responses=documented(403))


class Registration(BaseModel, extra="forbid", str_strip_whitespace=True):
    url: str = Field(max_length=2000, description="Where events are posted.")
    events: list[EventType] = Field(list(get_args(EventType)), min_length=1)


@router.post("/webhooks", status_code=201, responses=documented(400, 409))
async def register_webhook(body: Registration, staff: Staff, service: Parts) -> NewWebhook:
    """Staff: registers an endpoint. The answer holds its secret, which is never shown again.

    An event's `data` is the approval, the turn result, or for `staff.replied` `thread_id`, `author`,
    `content` and `created_at`. An approval that expires or is withdrawn counts as decided.

    There can be 20 endpoints, on any host that the service can reach, private ones included. A link-local,
    multicast or unspecified IP address is refused; what a host name resolves to is not checked. No redirect
    is followed, and 410 switches the endpoint off.

    To change a secret, register the URL again, accept both secrets for a moment, and delete the old endpoint.
    """
    services = service.desk.services
    return await services.database.write(webhooks.register, body.url, body.events, services.clock())


@router.get("/webhooks")
async def list_webhooks(staff: Staff, service: Parts) -> Page[Webhook]:
    """Staff: the registered endpoints."""
    return Page(items=await service.desk.services.database.read(webhooks.listed), next=None)


@router.get("/webhooks/{webhook_id}/deliveries", responses=documented(404))
async def list_deliveries(
    webhook_id: str, staff: Staff, service: Parts, after: After = None, limit: Limit = 50
) -> Page[Delivery]:
    """Staff: the last week's events for an endpoint, and how each fared."""
    return await service.desk.services.database.read(webhooks.deliveries, webhook_id, after, limit)


@router.delete("/webhooks/{webhook_id}", status_code=204, responses=documented(404))
async def delete_webhook(webhook_id: str, staff: Staff, service: Parts) -> None:
    """Staff: removes an endpoint, with the events that still wait for it."""
    await service.desk.services.database.write(webhooks.delete, webhook_id)
