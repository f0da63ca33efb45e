"""The job's test, with a scripted model. It needs pytest and pytest-asyncio."""

import pytest
from lost_property import lost_property

from frontdesk.testing import ScriptedModel, open_desk, reading, request


@pytest.mark.asyncio
async def test_staff_look_for_it_only_once_the_visitor_agrees():
    script = reading(request("lost_property")), reading(request("lost_property", continues=True))
    async with ScriptedModel(*script) as model, open_desk(jobs=[lost_property], model=model) as desk:
        assert (await desk.say("I left my scarf here")).status == "needs_input"
        proposed = await desk.say("By the window")
        assert (await desk.call("customers.list_tickets", ticket_id=15)).result["tickets"] == []

        assert "#15" in (await desk.approve(proposed)).reply
        [ticket] = (await desk.call("customers.list_tickets", ticket_id=15)).result["tickets"]
        assert ticket["issue_description"] == "Lost property: I left my scarf here (By the window)"
