import asyncio

import pytest

from frontdesk.domain.caller import OWNER
from frontdesk.domain.calls import Call


@pytest.fixture
async def ask(open_desk, odd):
    gate = (await open_desk(servers={"odd": odd.entry()})).service.desk.services.gate

    async def asked(text, *answers, tool="ask"):
        call = Call(server="odd", tool=tool, args={"text": text}, answers=list(answers))
        return (await gate.call(call, OWNER)).result

    return asked


def answer(message, size):
    return {"message": message, "content": {"size": size}}


async def test_answers_go_in_order_and_only_to_the_questions_they_were_given_for(ask):
    # Both calls are under way when the server first asks, so neither question can be told from the other.
    together = await asyncio.gather(ask("Hers?"), ask("His?"))
    assert [each["message"] for each in together] == ["Hers?", "His?"]
    assert (together[0]["code"], together[0]["may_have_changed"]) == ("needs_input", False)

    hat, shoe = answer("Hat?", 58), answer("Shoe?", 42)
    assert (await ask("Hat? Shoe?", hat))["message"] == "Shoe?"
    assert (await ask("Hat? Shoe?", shoe, hat))["text"] == "cancel None, cancel None"
    assert "size" in (await ask("Hat?", answer("Hat?", "large")))["mistake"]
    assert await asyncio.gather(
        ask("Hat? Shoe?", hat, shoe),
        ask("Hat?", answer("Hat?", 54)),
        ask("Hat?", hat | {"action": "decline"}),
    ) == [
        {"text": "accept {'size': 58}, accept {'size': 42}"},
        {"text": "accept {'size': 54}"},
        {"text": "decline None"},
    ]

    page = "https://shop.example/pay"
    assert (await ask(page, tool="ask_to_visit"))["url"] == page
    assert await ask(page, {"message": "Pay here."}, tool="ask_to_visit") == {"text": "accept"}
    assert "url" not in await ask("javascript:alert(1)", tool="ask_to_visit")
    assert (await ask(page, tool="refuse_until_visited"))["url"] == page


async def test_a_servers_first_question_reaches_its_write_among_other_calls(open_desk, odd):
    desk = await open_desk(servers={"odd": odd.entry()})
    calls = [("ask_then_send", "Hers?"), ("echo", "Mine"), ("ask_then_send", "His?"), ("send", "Hello")]
    made = await asyncio.gather(*(desk.staff.post(f"/tools/odd/{tool}", text=text) for tool, text in calls))
    for (_, text), response in zip(calls, made, strict=True):
        assert [said for _, said in calls if said in response.text] == [text]
    assert odd.writes == ["Hello"] and (await desk.staff.get("/unknown-writes"))["items"] == []
