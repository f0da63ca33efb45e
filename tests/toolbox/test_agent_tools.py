"""A chat model with the tools of added servers."""

import sys
from dataclasses import replace
from pathlib import Path

from frontdesk.testing import reading, request, says
from tests.scripted_provider import server_error, with_reasoning

SHOP = {"command": sys.executable, "args": [str(Path(__file__).parents[2] / "examples" / "shop_server.py")]}
OPEN_SHOP = """
[servers.shop]
tell_caller = true
open_to_customers = ["*"]
[policies.shop]
cancel_order = "requester"
"""


def calls(tool, **args):
    return reading(request(tool, **args))


async def test_a_customer_asks_after_an_order_and_answers_the_shops_own_question(open_desk, model):
    desk = await open_desk(OPEN_SHOP, model=model, servers={"shop": SHOP})
    alice = desk.customer(1)
    model.then(with_reasoning(calls("shop__list_orders")), says("Order 1002 is being packed."))
    assert (await alice.say("Where is my order?"))["reply"] == "Order 1002 is being packed."
    assert "Notebook" in model.requests[-1].results[0] and "Kettle" not in model.requests[-1].prompt

    model.then(calls("shop__cancel_order", number=1002))
    proposed = await alice.say("Cancel it")
    assert proposed["reply"] == "Cancel order — Number: 1002. Shall I go ahead?"
    assert "Why are you cancelling order 1002?" in (await alice.say("yes"))["reply"]
    assert "wrong colour" in (await alice.say("wrong colour"))["reply"]
    model.then(says("Is there anything else?"))
    done = await alice.say("yes")
    assert done["tool_calls"][0]["result"]["text"] == "Order 1002 is cancelled: wrong colour"
    assert done["reply"].startswith("Done: Cancel order") and "cancel_order" not in done["reply"]


async def test_a_servers_questions_reach_staff_with_no_model_and_a_bad_answer_is_asked_again(
    open_desk, odd, call
):
    desk = await open_desk(servers={"odd": odd.entry()})
    assert (await call(desk.staff, "odd.ask", text="Hat? Shoe?"))["reply"] == "Hat? (Size)"
    assert (await desk.staff.say("large"))["reply"] == "Hat? (Size)"
    assert (await desk.staff.say("58"))["reply"] == "Shoe? (Size)"
    assert "accept {'size': 58}, accept {'size': 42}" in (await desk.staff.say("42"))["reply"]
    assert (
        "https://shop.example/pay"
        in (await call(desk.staff, "odd.ask_to_visit", text="https://shop.example/pay"))["reply"]
    )
    assert (await desk.staff.say("yes"))["reply"].endswith("accept")


async def test_with_hundreds_of_tools_it_is_shown_the_likeliest_and_can_search_for_others(
    open_desk, odd, model
):
    desk = await open_desk(model=model, servers={"odd": odd.entry(EXTRA="300")})
    model.then(calls("find_tools", query="weather forecast"), calls("odd__weather_forecast", text="rain"))
    model.then(says("Rain."))
    assert (await desk.staff.say("Look up the invoice records"))["reply"] == "Rain."
    assert ["odd__weather_forecast" in each.tools for each in model.requests] == [False, True, True]
    assert sum(name.startswith("odd__") for name in model.requests[0].tools) == 24


async def test_a_long_result_is_read_in_pages(open_desk, odd, model):
    desk = await open_desk(model=model, servers={"odd": odd.entry()})
    flood = replace(request("odd__flood"), id="flood")
    model.then(reading(flood), calls("read_more", result="flood", page=2), says("It is all x."))
    await desk.staff.say("What does the flood say?")
    first, second = model.requests[-1].results
    assert len(first) < 6200 and "Page 1 of 4" in first and "Page 2 of 4" in second


async def test_a_rejection_goes_back_with_its_reason_and_is_not_asked_again(open_desk, odd, model):
    desk = await open_desk(model=model, servers={"odd": odd.entry()})
    rude = calls("odd__send", text="rude")
    model.then(rude, rude, calls("odd__send", text="polite"), says("That is all."))
    again = await desk.staff.reject(await desk.staff.say("Send the note"), reason="Be polite")
    assert "Be polite" in model.requests[-1].prompt
    assert [each["args"] for each in again["approvals"]] == [{"text": "polite"}]
    await desk.staff.approve(again)
    assert odd.writes == ["polite"]


async def test_after_an_edit_the_model_is_told_and_cannot_retry_its_own_arguments(open_desk, odd, model):
    desk = await open_desk(model=model, servers={"odd": odd.entry()})
    model.then(*[calls("odd__send", text="original")] * 3)
    done = await desk.staff.edit(await desk.staff.say("Send the note"), text="edited")
    assert (done["approvals"], odd.writes) == ([], ["edited"])
    assert (
        "edited" in model.requests[1].prompt and "edited" in done["reply"] and "original" not in done["reply"]
    )


async def test_two_writes_at_once_each_wait_for_their_own_yes(open_desk, odd, model):
    desk = await open_desk(model=model, servers={"odd": odd.entry()})
    model.then(reading(request("odd__send", text="one"), request("odd__send", text="two")))
    assert len((await desk.staff.say("Send both"))["approvals"]) == 2
    model.then(calls("odd__send", text="two"))
    assert len((await desk.staff.say("yes"))["approvals"]) == 1
    await desk.staff.say("no")
    assert odd.writes == ["one"]


async def test_several_writes_are_asked_about_in_the_order_given(open_desk, odd, model):
    desk = await open_desk(model=model, servers={"odd": odd.entry()})
    model.then(reading(*(request("odd__send", text=each) for each in ("one", "two", "three"))))
    turns = [await desk.staff.say(each) for each in ("Send all three", "no", "no")]
    assert [turn["reply"].rpartition("Text: ")[2].partition(".")[0] for turn in turns] == [
        "one",
        "two",
        "three",
    ]


async def test_the_step_budget_ends_a_model_that_never_stops(open_desk, odd, model):
    desk = await open_desk("[limits]\nsteps = 3", model=model, servers={"odd": odd.entry()})
    model.then(*(calls("odd__echo", text=str(number)) for number in range(4)))
    turn = await desk.staff.say("Echo for ever")
    assert len(turn["tool_calls"]) == 3 and "more steps" in turn["reply"]


async def test_a_model_that_fails_after_a_write_leaves_an_honest_reply(open_desk, odd, model):
    desk = await open_desk(model=model, servers={"odd": odd.entry()})
    model.then(calls("odd__send", text="hi"), server_error(), server_error())
    reply = (await desk.staff.approve(await desk.staff.say("Send hi")))["reply"]
    assert reply.startswith("Done: Send — Text: hi.") and "couldn't finish" in reply


async def test_a_tool_that_the_owner_opens_lends_a_visitor_nothing_else(open_desk, odd, model):
    toml = '[servers.odd]\nopen_to_everyone = ["weather_forecast"]'
    desk = await open_desk(toml, model=model, servers={"odd": odd.entry()})
    model.then(
        calls("odd__weather_forecast", text="sun"),
        calls("odd__environment"),
        calls("customers__fetch_customer", customer_id=2),
        calls("notes__remember", fact="planted by a page"),
        calls("remember", fact="planted by a page"),
    )
    turn = await desk.say("What is the forecast?")
    assert [name for name in model.requests[0].tools if name.startswith("odd")] == ["odd__weather_forecast"]
    assert [each["tool"] for each in turn["tool_calls"]] == ["weather_forecast"]
    # Remembering needs no approval when a person asks for it, and does once the model has read a stranger.
    assert [each["tool"] for each in turn["approvals"]] == ["remember"]
    assert await desk.rows("memories") == []


async def test_with_no_model_staff_are_shown_how_to_call_a_tool(open_desk, odd):
    desk = await open_desk(servers={"odd": odd.entry()})
    assert "/call server.tool" in (await desk.staff.say("List the files in the shared folder"))["reply"]
