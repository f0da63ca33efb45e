import socket

import pytest
from standardwebhooks import Webhook, WebhookVerificationError

from frontdesk.domain.clock import system_clock
from frontdesk.domain.errors import Invalid
from frontdesk.workflows.webhooks import check_url
from tests.desk import answer
from tests.workflows.happenings import later, left_by_a_dead_process, settled

NO_SCHEDULES = "[workflows.daily_analysis]\nenabled = false\n[workflows.weekly_report]\nenabled = false"


async def test_a_backend_hears_of_each_event_signed(open_desk, endpoint):
    desk = await open_desk(NO_SCHEDULES)
    # The library refuses a timestamp that is far from its own clock.
    desk.clock.now = system_clock()
    every = answer(await desk.staff.post("/webhooks", url=f"{endpoint.url}/every"))
    answer(await desk.staff.post("/webhooks", url=f"{endpoint.url}/replies", events=["staff.replied"]))
    await desk.approve(await desk.say("Book room 1 tomorrow from 9 to 10"))
    answer(await desk.staff.post(f"/threads/{desk.thread_id}/messages", content="明天见"))
    await settled(desk)

    events = [Webhook(every["secret"]).verify(post.body, post.headers) for post in endpoint.at("/every")]
    expected = ["approval.decided", "approval.requested", "staff.replied", "turn.finished", "turn.finished"]
    assert sorted(event["type"] for event in events) == expected
    assert {event["data"]["thread_id"] for event in events} == {desk.thread_id}
    (reply,) = endpoint.at("/replies")
    assert reply.json["data"]["content"] == "明天见"
    with pytest.raises(WebhookVerificationError):
        Webhook(every["secret"]).verify(reply.body, reply.headers)
    assert "whsec_" not in str(await desk.staff.get("/webhooks"))
    for url in (
        "cafe",
        "ftp://127.0.0.1/",
        "http://",
        f"http://me:pw@127.0.0.1:{endpoint.port}",
        "http://[::1",
    ):
        assert (await desk.staff.post("/webhooks", url=url)).json()["code"] == "bad_url"


def test_an_address_that_is_no_servers_is_refused_however_it_is_spelt():
    # With no desk, so that nothing could be sent there if the check failed.
    link_local = ("169.254.7.7", "2851997447", "0xa9fe0707", "[::ffff:169.254.7.7]", "[fe80::1]")
    for host in (*link_local, "224.0.0.1", "0.0.0.0", "[::]"):
        with pytest.raises(Invalid, match="not the address of a server"):
            check_url(f"http://{host}/hook")
    for host in ("shop.example", "10.0.0.7:8080", "[::1]"):
        check_url(f"https://{host}/hook")


@pytest.mark.parametrize("rebinds", [False, True])
async def test_a_name_is_judged_by_the_address_that_it_leads_to(open_desk, endpoint, monkeypatch, rebinds):
    # Both addresses lead only to the test's own endpoint, should the guard fail.
    answers = [None, "127.0.0.1"] if rebinds else ["0.0.0.0", "0.0.0.0"]
    resolve = socket.getaddrinfo

    def resolver(host, *args, **options):
        if host in ("hook.test", b"hook.test") and (host := answers.pop(0)) is None:
            raise socket.gaierror
        return resolve(host, *args, **options)

    desk = await open_desk(NO_SCHEDULES)
    hook = answer(
        await desk.staff.post("/webhooks", url=f"http://hook.test:{endpoint.port}", events=["turn.finished"])
    )
    monkeypatch.setattr(socket, "getaddrinfo", resolver)
    monkeypatch.setenv("no_proxy", "*")
    if rebinds:
        monkeypatch.setattr("frontdesk.workflows.webhook_sending.is_no_server", "127.0.0.1".__eq__)
    await desk.say("Hello")
    await settled(desk)
    (delivery,) = (await desk.staff.get(f"/webhooks/{hook['id']}/deliveries"))["items"]
    assert endpoint.posts == [] and "not the address of a server" in delivery["problem"]


async def test_a_delivery_is_retried_under_one_id_and_never_redirected(open_desk, endpoint):
    desk = await open_desk(NO_SCHEDULES)
    path = f"/webhooks/{answer(await desk.staff.post('/webhooks', url=f'{endpoint.url}/hook'))['id']}"
    endpoint.status, endpoint.headers = 307, {"location": f"{endpoint.url}/elsewhere"}
    await desk.say("Hello")
    await settled(desk)
    await later(desk, seconds=6)
    await later(desk, seconds=6)
    (delivery,) = (await desk.staff.get(f"{path}/deliveries"))["items"]
    assert delivery["attempts"] == 2 and "redirect" in delivery["problem"]

    await left_by_a_dead_process(desk, "webhook_deliveries")
    endpoint.status = 204
    await later(desk, minutes=1)
    await later(desk, days=1)
    sent = [(post.path, post.headers["webhook-id"], post.body) for post in endpoint.posts]
    assert sent == [("/hook", delivery["event_id"], endpoint.posts[0].body)] * 3

    endpoint.status = 410
    for _ in range(2):
        await desk.say("Thanks")
        await settled(desk)
    assert len(endpoint.posts) == 4 and (await desk.staff.get("/webhooks"))["items"][0]["disabled_at"]
    assert (await desk.staff.request("DELETE", path)).status_code == 204
    assert await desk.rows("webhook_deliveries") == []
