"""The job's test, with a scripted model. It needs pytest and pytest-asyncio."""

import pytest
from catering import catering

from frontdesk.testing import ScriptedModel, open_desk, reading, request


@pytest.mark.asyncio
async def test_staff_are_asked_only_once_the_visitor_agrees():
    script = reading(request("catering")), reading(request("catering", continues=True))
    async with ScriptedModel(*script) as model, open_desk(jobs=[catering], model=model) as desk:
        assert (await desk.say("Could you feed our book club?")).status == "needs_input"
        proposed = await desk.say("Friday, for twelve")
        assert (await desk.call("customers.list_tickets", ticket_id=15)).result["tickets"] == []

        assert "#15" in (await desk.approve(proposed)).reply
        [ticket] = (await desk.call("customers.list_tickets", ticket_id=15)).result["tickets"]
        assert ticket["issue_description"] == "Catering: Could you feed our book club? (Friday, for twelve)"
