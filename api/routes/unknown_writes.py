"""The routes for third-party writes whose answer never came."""

from typing import Literal

from fastapi import APIRouter
from pydantic import BaseModel, Field

from frontdesk.api.context import After, Limit, Parts, Staff
from frontdesk.api.problems import documented
from frontdesk.checkpoints import outside_writes
from frontdesk.checkpoints.outside_writes import UnknownWrite
from frontdesk.checkpoints.paging import Page

router = APIRouter(tags=["Oversight"])


class Finding(BaseModel):
    outcome: Literal["done", "failed"] = Field(description="What you found in the other system.")


@router.get("/unknown-writes", responses=documented(403))
async def list_unknown_writes(
    staff: Staff, service: Parts, after: After = None, limit: Limit = 50
) -> Page[UnknownWrite]:
    """Staff: writes that were sent and not answered. The desk never sends one again."""
    services = service.desk.services
    seconds = services.business.limits.tool_seconds
    return await services.database.read(outside_writes.unknown, services.clock(), seconds, after, limit)


@router.post("/unknown-writes/{write_id}", status_code=204, responses=documented(400, 403, 404))
async def settle_unknown_write(write_id: str, body: Finding, staff: Staff, service: Parts) -> None:
    """Staff: records whether it happened, which takes it off the list."""
    services = service.desk.services
    seconds = services.business.limits.tool_seconds
    await services.database.write(
        outside_writes.settle, write_id, body.outcome, staff, services.clock(), seconds
    )
