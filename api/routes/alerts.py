"""The routes for alerts."""

from collections.abc import Sequence
from typing import Annotated

from fastapi import APIRouter, Path
from pydantic import BaseModel, Field

from frontdesk.api.context import After, Limit, Parts, Staff
from frontdesk.api.problems import documented
from frontdesk.checkpoints.paging import Page
from frontdesk.locales import Language
from frontdesk.workflows import alerts
from frontdesk.workflows.alerts import Alert
from frontdesk.workflows.engine import TestResult

router = APIRouter(tags=["Alerts"], responses=documented(403))


class KnownTarget(BaseModel):
    name: str = Field(examples=["target 1 (slack)"])
    locations: Sequence[str] = Field(description="With none, it gets every alert.")


class Targets(BaseModel):
    targets: list[KnownTarget]
    can_mail: bool = Field(description="Whether customers can be written to.")


class Dismissal(BaseModel, extra="forbid"):
    up_to: int | None = Field(None, ge=1, lt=2**31, description="The highest id that you have seen.")


class TestRequest(BaseModel, extra="forbid"):
    mail_to: str | None = Field(None, max_length=254, description="Also mail this address, as a customer.")


@router.get("/alerts")
async def list_alerts(
    staff: Staff,
    service: Parts,
    dismissed: bool = False,
    language: Language | None = None,
    after: After = None,
    limit: Limit = 50,
) -> Page[Alert]:
    """Staff: the alerts that nobody has dismissed, newest first, in `language` or else the business's."""
    services, targets = service.desk.services, service.workflows.targets
    business = services.business.model_copy(update={"language": language or services.business.language})
    return await services.database.read(alerts.listed, business, targets, dismissed, after, limit)


@router.get("/alerts/targets")
async def list_targets(staff: Staff, service: Parts) -> Targets:
    """Staff: where alerts go. The URLs themselves are never shown."""
    known = [KnownTarget(name=each.name, locations=each.locations) for each in service.workflows.targets]
    return Targets(targets=known, can_mail=service.workflows.can_mail)


@router.post("/alerts/test", responses=documented(400, 409))
async def test_targets(staff: Staff, service: Parts, body: TestRequest | None = None) -> Page[TestResult]:
    """Staff: sends a message to each target now, and says how each fared."""
    return Page(items=await service.workflows.send_tests(body.mail_to if body else None), next=None)


@router.post("/alerts/dismiss", status_code=204)
async def dismiss_all_alerts(staff: Staff, service: Parts, body: Dismissal | None = None) -> None:
    """Staff: takes every alert off the list, or those that are no newer than the last one seen."""
    services = service.desk.services
    await services.database.write(alerts.dismiss_all, services.clock(), body.up_to if body else None)


@router.post("/alerts/{alert_id}/dismiss", status_code=204, responses=documented(404))
async def dismiss_alert(alert_id: Annotated[int, Path(ge=1, lt=2**31)], staff: Staff, service: Parts) -> None:
    """Staff: takes an alert off the list."""
    services = service.desk.services
    await services.database.write(alerts.dismiss, alert_id, services.clock())
