"""The routes that find, export and erase one person."""

from typing import Annotated

from fastapi import APIRouter, Path, Query

from frontdesk.api.context import Parts, Staff
from frontdesk.api.problems import documented
from frontdesk.checkpoints.paging import Page
from frontdesk.privacy.interface import Erasure, Holdings, Match

router = APIRouter(tags=["People"])

Contact = Annotated[str, Query(max_length=254, description="An e-mail address or a phone number.")]
Person = Annotated[
    str,
    Path(
        max_length=300,
        examples=["customer:2"],
        description="`customer:ID`, `visitor:ID`, `contact:EMAIL_OR_PHONE`, or for the guest who is named "
        "on a record, `booking:REFERENCE`, `ticket:ID` or `feedback:ID`.",
    ),
]


@router.get("/people", responses=documented(403))
async def find_people(contact: Contact, staff: Staff, service: Parts) -> Page[Match]:
    """Staff: the customers, visitors and guests whose own contact this is."""
    return Page(items=await service.people.find(contact), next=None)


@router.get("/people/{person}", responses=documented(403, 404, 409))
async def export_person(person: Person, staff: Staff, service: Parts) -> Holdings:
    """Staff: all that is held on the person.

    `person` is `customer:2`, `visitor:ID` or `contact:X`; or for a guest `booking:…`, `ticket:…` or
    `feedback:…`. A contact that different people gave is 409 `shared_contact`, which lists them.
    """
    return await service.people.export(person)


@router.delete("/people/{person}", responses=documented(403, 404, 409))
async def erase_person(person: Person, staff: Staff, service: Parts) -> Erasure:
    """Staff: erases all that is held on the person, bookings included. It cannot be undone.

    `person` is as for an export. It is 409 while a turn that may concern them is unfinished.
    """
    return await service.people.erase(person)
