"""The routes for setting the business up."""

from typing import Annotated

from fastapi import APIRouter, Body
from fastapi.responses import JSONResponse

from frontdesk.api.context import Parts, Staff
from frontdesk.api.problems import MEDIA_TYPE, document, documented
from frontdesk.domain.errors import Conflict
from frontdesk.folder.interface import Change, Clearance, Current, Departure

router = APIRouter(tags=["Setup"], responses=documented(403))


@router.get("/setup")
async def get_settings(staff: Staff, service: Parts) -> Current:
    """Staff: the settings that are in force, and the `version` of `frontdesk.toml`."""
    return await service.setup.current()


@router.patch("/setup", response_model=Current, responses=documented(400, 409, 413))
async def change_settings(
    change: Annotated[Change, Body(examples=[{"greeting": {"en": "Hello! How can we help?"}}])],
    staff: Staff,
    service: Parts,
) -> Current | JSONResponse:
    """Staff: changes `frontdesk.toml`, keeping its comments. It answers once the change is in force.

    A change that bookings to come would no longer fit is 409, and lists them as `bookings`.
    """
    try:
        return await service.setup.change(change)
    except Conflict as refusal:
        return JSONResponse(document(409, str(refusal), refusal.code) | refusal.facts, 409, None, MEDIA_TYPE)


@router.get("/setup/leave-sample", responses=documented(409))
async def what_leaving_removes(staff: Staff, service: Parts) -> Clearance:
    """Staff: what leaving the sample business would remove, and what it would keep."""
    return await service.setup.clearance()


@router.post("/setup/leave-sample", responses=documented(400, 409, 413))
async def leave_sample(departure: Departure, staff: Staff, service: Parts) -> Clearance:
    """Staff: takes a backup, then removes the sample's records, documents, locations and rooms."""
    return await service.setup.leave_sample(departure)
