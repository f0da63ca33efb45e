"""The routes that give out and take back credentials."""

from datetime import timedelta
from typing import Annotated

from fastapi import APIRouter, Body, Path
from pydantic import BaseModel, Field

from frontdesk.access import keys as credentials
from frontdesk.access.credentials import Token
from frontdesk.access.keys import StaffKey
from frontdesk.access.revocations import revoke_tokens
from frontdesk.api.context import COUNTED, Parts, Staff
from frontdesk.api.problems import documented, refusal_in, result_of
from frontdesk.checkpoints import threads
from frontdesk.checkpoints.paging import Page
from frontdesk.domain.caller import Caller
from frontdesk.domain.calls import Outcome, call_to
from frontdesk.domain.errors import Missing
from frontdesk.services import Services

router = APIRouter(tags=["Access"])


class SiteCustomer(BaseModel):
    external_id: str = Field(min_length=1, max_length=200, description="The customer's id in your own site.")
    expires_in: int = Field(3600, ge=1, le=365 * 86_400, description="Seconds.")
    name: str | None = Field(None, description="If given, a customer who has no account yet gets one.")
    email: str | None = None
    phone: str | None = None


class KeyName(BaseModel):
    name: str = Field(max_length=64, examples=["night shift"], description="Shown in the audit log.")


class NewKey(KeyName):
    key: str = Field(description="Shown only now.")


@router.post("/visitors", status_code=201, responses=documented(429), dependencies=[COUNTED])
async def visitor_token(service: Parts) -> Token:
    """A token that ties a visitor's threads and bookings together."""
    return service.credentials.for_new_visitor()


@router.post("/customer-tokens", status_code=201, responses=documented(400, 403, 404))
async def customer_token(
    body: Annotated[SiteCustomer, Body(examples=[{"external_id": "web-1002"}])], staff: Staff, service: Parts
) -> Token:
    """Staff: an expiring token for a customer whom your own site has signed in."""
    services = service.desk.services
    customer_id = await _customer(services, staff, body.external_id)
    if customer_id is None and body.name:
        added = await _add(services, staff, body)
        # The site may not have checked the address, so it must not open the account that has it.
        if added.code == "email_taken":
            added = await _add(services, staff, body.model_copy(update={"email": None}))
        if added.status != "done" and added.code != "customer_exists":
            raise refusal_in(added)
        customer_id = await _customer(services, staff, body.external_id)
    if customer_id is None:
        raise Missing("No customer has that external_id. Send a name too, to add them.", "unknown_customer")
    return service.credentials.for_customer(customer_id, timedelta(seconds=body.expires_in))


@router.delete("/customer-tokens/{customer_id}", status_code=204, responses=documented(403, 404))
async def revoke_customer_tokens(
    customer_id: Annotated[int, Path(ge=1, lt=2**31)], staff: Staff, service: Parts
) -> None:
    """Staff: revokes every token that the customer has, at once and on every replica."""
    services = service.desk.services
    result_of(await services.gate.call(call_to("customers.fetch_customer", customer_id=customer_id), staff))
    await services.database.write(revoke_tokens, customer_id, services.clock())


@router.get("/staff-keys", responses=documented(403))
async def list_keys(staff: Staff, service: Parts) -> Page[StaffKey]:
    """Staff: the named keys, revoked ones included."""
    return Page(items=await service.desk.services.database.read(credentials.list_keys), next=None)


@router.post("/staff-keys", status_code=201, responses=documented(400, 403, 409))
async def add_key(body: KeyName, staff: Staff, service: Parts) -> NewKey:
    """Staff: makes a named key. Only its hash is stored."""
    services = service.desk.services
    return NewKey(
        name=body.name, key=await services.database.write(credentials.add_key, body.name, services.clock())
    )


@router.delete("/staff-keys/{name}", status_code=204, responses=documented(403, 404))
async def revoke_key(name: str, staff: Staff, service: Parts) -> None:
    """Staff: revokes a key, at once and on every replica."""
    services = service.desk.services
    await services.database.write(credentials.revoke_key, name, services.clock())


async def _add(services: Services, staff: Caller, customer: SiteCustomer) -> Outcome:
    call = call_to("customers.add_customer", **customer.model_dump(exclude={"expires_in"}))
    return await services.gate.direct(call, staff, threads.new_id(), services.clock())


async def _customer(services: Services, staff: Caller, external_id: str) -> int | None:
    call = call_to("customers.list_customers", external_id=external_id.strip())
    found = result_of(await services.gate.call(call, staff)).get("customers", [])
    # A replacement may not know this filter, and then lists everyone.
    theirs = (each for each in found if each.get("external_id") == call.args["external_id"])
    return next((each["customer_id"] for each in theirs), None)
