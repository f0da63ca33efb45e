"""A visitor gains no bookings by starting afresh."""

import httpx

from tests.api.test_a2a import agent_of, words  # noqa: F401
from tests.api.test_websocket import ask, decision, dial
from tests.desk import answer


async def book(visitor, hour, who=""):
    turn = await visitor.say(f"Book Room 1 tomorrow from {hour}:00 to {hour + 1}:00. {who}")
    return (await visitor.approve(turn) if turn["approvals"] else turn)["reply"]


async def test_a_contact_holds_so_many_however_it_is_written(open_desk):
    desk = await open_desk("[limits]\nvisitor_bookings = 2")
    await book(desk.visitor(), 9, "I'm Ann, ann@example.org, +44 20 7946 0958")
    waiting = await desk.say("Book Room 2 tomorrow from 9 to 10. I'm Ann, ann@example.org")
    await book(await desk.visitor_with_token(), 10, "I'm Ann, ANN@example.org, 020 7946 0958")
    assert "can hold 2 bookings" in (await desk.approve(waiting))["reply"]
    for who in ("I'm Ann, ann+2@example.org", "I'm Jo, my phone is (020) 7946-0958"):
        assert "can hold 2 bookings" in await book(desk.visitor(), 11, who)
    await book(desk.visitor(), 11, "I'm Jo, jo@example.org")
    assert len(await desk.bookings()) == 3


async def test_a_network_holds_so_many_over_every_protocol(open_desk, on_a_port, agent_of):  # noqa: F811
    desk = await open_desk("[limits]\nvisitor_bookings = 1\nnetwork_bookings = 3")
    url, agent, wish = (
        await on_a_port(desk),
        await agent_of(desk),
        "Book Room {} on Friday from {}:00 to 16:00".format,
    )
    await book(await desk.visitor_with_token(), 9)
    async with dial(url) as socket:
        await ask(socket, **decision(await ask(socket, message=wish(1, 14))))
        await agent.send("yes", await agent.send(wish(2, 14)))
        assert len(await desk.bookings()) == 3
        assert "your network" in (await ask(socket, message=wish(3, 14)))[-1]["data"]["reply"]
    assert "your network" in words(await agent.send(wish(3, 14)))
    assert "your network" in await book(desk.visitor(), 10)
    assert "127.0.0.1" not in str([await desk.rows("threads"), await desk.rows("bookings")])

    await book(desk.customer(1), 10)
    elsewhere = httpx.ASGITransport(desk.app, client=("192.0.2.7", 1))
    async with httpx.AsyncClient(transport=elsewhere, base_url="http://desk") as http:
        assert answer(await http.post("/chat", json={"message": wish(3, 14), "stream": False}))["approvals"]
    assert len(await desk.bookings()) == 4
