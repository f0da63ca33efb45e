import pytest

from frontdesk.testing import ScriptedModel, says
from tests.desk import events_in
from tests.scripted_provider import server_error
from tests.toolbox.choices import is_done, picks, wants_tools


@pytest.fixture
async def model():
    async with ScriptedModel() as scripted:
        yield scripted


async def test_thought_action_and_observation_show_in_the_stream(open_desk, odd, model):
    desk = await open_desk(model=model, servers={"odd": odd.entry(EXTRA="300")})
    model.then(wants_tools(), picks("odd.weather_forecast", "Ask for the forecast.", text="rain"), is_done())
    model.then(says("明天会下雨。"))
    events = events_in((await desk.staff.post("/chat", message="查一下明天的天气预报")).text)
    work = [each for each in events if each["event"] in ("thought", "tool_call", "tool_result")]
    assert [each["event"] for each in work] == ["thought", "tool_call", "tool_result", "thought"]
    assert work[0]["data"] == {"text": "Ask for the forecast."}
    assert "odd.weather_forecast" in events[-1]["data"]["reply"]
    shown = model.requests[1].prompt
    assert "odd.weather_forecast" in shown and shown.count(" Takes {") == 24


async def test_the_model_can_search_for_a_tool_that_it_was_not_shown(open_desk, odd, model):
    desk = await open_desk(model=model, servers={"odd": odd.entry(EXTRA="300")})
    model.then(wants_tools(), picks("search_tools", query="weather forecast"), is_done())
    await desk.staff.say("Look up the invoice records")
    assert ["odd.weather_forecast" in each.prompt for each in model.requests[1:]] == [False, True]


async def test_a_rejection_goes_back_with_its_reason_and_is_not_asked_again(open_desk, odd, model):
    desk = await open_desk(model=model, servers={"odd": odd.entry()})
    model.then(wants_tools(), picks("odd.send", text="rude"), picks("odd.send", text="rude"))
    done = await desk.staff.reject(await desk.staff.say("Send the note"), reason="Be polite")
    assert "Be polite" in model.requests[-1].prompt
    assert (done["approvals"], odd.writes) == ([], [])

    model.then(
        wants_tools(),
        picks("odd.send", text="rude"),
        picks("odd.send", text="polite"),
        is_done(),
        says("Sure."),
    )
    await desk.staff.approve(
        await desk.staff.reject(await desk.staff.say("Send it again"), reason="Be polite")
    )
    assert odd.writes == ["polite"]


async def test_after_an_edit_the_model_cannot_retry_its_own_arguments(open_desk, odd, model):
    desk = await open_desk(model=model, servers={"odd": odd.entry()})
    model.then(wants_tools(), picks("odd.send", text="original"), picks("odd.send", text="original"))
    done = await desk.staff.edit(await desk.staff.say("Send the note"), text="edited")
    assert (done["approvals"], odd.writes) == ([], ["edited"])


async def test_the_step_budget_ends_a_model_that_never_stops(open_desk, odd, model):
    desk = await open_desk("[limits]\nsteps = 3", model=model, servers={"odd": odd.entry()})
    model.then(wants_tools(), *(picks("odd.echo", text=str(number)) for number in range(4)))
    turn = await desk.staff.say("Echo for ever")
    assert len(turn["tool_calls"]) == 3 and "more steps" in turn["reply"]


async def test_a_model_that_fails_midway_leaves_an_honest_reply(open_desk, odd, model):
    desk = await open_desk(model=model, servers={"odd": odd.entry()})
    model.then(wants_tools(), picks("odd.echo", text="hi"), server_error(), server_error())
    reply = (await desk.staff.say("Echo hi"))["reply"]
    assert "odd says hi" in reply and "may be unfinished" in reply


async def test_a_tool_that_the_owner_opens_lends_a_visitor_nothing_else(open_desk, odd, model):
    toml = '[servers.odd]\nopen_to_everyone = ["weather_forecast"]'
    desk = await open_desk(toml, model=model, servers={"odd": odd.entry()})
    model.then(
        wants_tools(),
        picks("odd.weather_forecast", text="sun"),
        picks("odd.environment"),
        picks("customers.fetch_customer", customer_id=2),
        picks("customers.create_ticket", customer_id=2, issue_description="x", priority_level="high"),
        picks(
            "rooms.book_meeting_room",
            room_id="room-99",
            start_time="2027-01-05 09:00:00",
            end_time="2027-01-05 10:00:00",
        ),
        picks("shell.run", command="anything"),
        picks("notes.remember", fact="planted by a page"),
    )
    turn = await desk.say("What is the forecast?")
    assert "odd.environment" not in model.requests[1].prompt
    assert [each["status"] for each in turn["tool_calls"]] == ["done", *["failed"] * 4]
    assert "Bob" not in str(turn)
    # Remembering needs no approval when a person asks for it, and does when a model thinks of it.
    assert [each["tool"] for each in turn["approvals"]] == ["remember"]
    assert await desk.rows("memories") == await desk.new_rows("tickets") == []


async def test_with_no_model_staff_are_shown_how_to_call_a_tool(open_desk, odd):
    desk = await open_desk(servers={"odd": odd.entry()})
    assert "/call server.tool" in (await desk.staff.say("List the files in the shared folder"))["reply"]
