"""The routes for setting the business up."""

from typing import Annotated

from fastapi import APIRouter, Body

from frontdesk.api.context import Parts, Staff
from frontdesk.api.problems import documented
from frontdesk.folder.interface import Change, Clearance, Current, Departure

router = APIRouter(tags=["Setup"], responses=documented(403))


@router.get("/setup")
async def get_settings(staff: Staff, service: Parts) -> Current:
    """Staff: the settings that are in force, and the `version` of `frontdesk.toml`."""
    return await service.setup.current()


@router.patch("/setup", responses=documented(400, 409, 413))
async def change_settings(
    change: Annotated[Change, Body(examples=[{"greeting": {"en": "Hello! How can we help?"}}])],
    staff: Staff,
    service: Parts,
) -> Current:
    """Staff: changes `frontdesk.toml`, keeping its comments. It answers once the change is in force."""
    return await service.setup.change(change)


@router.get("/setup/leave-sample", responses=documented(409))
async def what_leaving_removes(staff: Staff, service: Parts) -> Clearance:
    """Staff: what leaving the sample business would remove, and what it would keep."""
    return await service.setup.clearance()


@router.post("/setup/leave-sample", responses=documented(400, 409, 413))
async def leave_sample(departure: Departure, staff: Staff, service: Parts) -> Clearance:
    """Staff: takes a backup, then removes every record and the sample's documents, locations and rooms."""
    return await service.setup.leave_sample(departure)
