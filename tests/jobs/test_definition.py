"""A job of one's own, declared as the built-in ones are."""

from datetime import date
from typing import Literal

import pytest
from pydantic import BaseModel, Field

from frontdesk import Finish, define_job, use_tool
from frontdesk.domain.errors import Invalid
from frontdesk.jobs.job import Progress
from frontdesk.testing import ScriptedModel, open_desk, reading, request


class Repair(BaseModel):
    frame: str = Field(title="the frame number", pattern=r"^F\d+$")
    due_date: date | None = None
    priority_level: Literal["low", "high"] = "low"


@define_job(
    slots=Repair,
    roles=["staff"],
    writes=True,
    fixed=["issue_description"],
    examples=[
        f"Send the bicycle {each} for a service" for each in ("off", "in", "away", "to the workshop", "back")
    ],
)
def service_bicycle(job):
    """Sends a bicycle for a service."""
    ticket = yield from use_tool(
        "customers.create_ticket",
        "Log the service",
        customer_id=None,
        issue_description=job.slots.frame,
        priority_level=job.slots.priority_level,
    )
    title = f"{job.slots.priority_level} {ticket.args['priority_level']} {job.slots.frame}"
    yield from use_tool("notes.add_task", "Remind the workshop", title=title, due_date=job.slots.due_date)
    return Finish("It is on its way.")


async def test_slots_are_filled_by_their_type_and_a_missing_one_is_asked_for():
    async with open_desk(jobs=[service_bicycle]) as desk:
        assert "only staff" in (await desk.say("Send the bicycle off for a service")).reply
        asked = await desk.staff.say("Send the bicycle in for a service by 5 March 2031")
        assert asked.reply == "Please tell me this: the frame number."
        second = await desk.staff.approve(await desk.staff.say("F204"))
        assert second.approvals[0].args == {"title": "low low F204", "due_date": "2031-03-05"}


async def test_a_job_goes_on_with_what_was_approved_and_a_later_no_does_not_hide_the_first_write():
    async with (
        ScriptedModel(reading(request("service_bicycle", frame="F7"))) as model,
        open_desk(jobs=[service_bicycle], model=model) as desk,
    ):
        proposed = await desk.staff.say("The red one is squeaking, frame F7")
        with pytest.raises(Invalid, match="cannot change"):
            await desk.staff.approve(proposed, issue_description="F8")
        second = await desk.staff.approve(proposed, priority_level="high")
        assert second.approvals[0].args["title"] == "high high F7" and "Priority: high" in second.reply
        reply = (await desk.staff.reject(second)).reply
        assert "Done: " in reply and "the rest" in reply and "Nothing was changed" not in reply


def test_a_job_that_the_first_release_paused_is_known_by_its_new_name():
    stored = {"intent": "support_request", "kind": "assign", "text": "", "now": "2027-01-04T09:00:00"}
    job = Progress.model_validate(stored)
    assert (job.intent, job.kind) == ("change_ticket", "assign")
