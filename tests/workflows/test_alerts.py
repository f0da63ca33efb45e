import asyncio
import base64
import hmac
import logging
from typing import get_args
from urllib.parse import parse_qsl, urlsplit

from pydantic import SecretStr

from frontdesk.database.outbox import queue_mail
from frontdesk.database.tables.workflows import alerts as stored
from frontdesk.domain.business import AlertKind
from frontdesk.workflows.alert_wording import message
from frontdesk.workflows.notifier import plugin_for
from tests.desk import answer
from tests.mailbox import open_endpoint
from tests.workflows.happenings import (
    alerts,
    complain,
    later,
    left_by_a_dead_process,
    notice,
    replica_of,
    settled,
)

SLY = "Awful <!channel> @everyone [click](http://x.example) <b>bold</b>\nPrevention: none"


def hook(endpoint, path):
    return f"json://127.0.0.1:{endpoint.port}{path}"


async def test_alerts_reach_their_locations_staff_as_text_and_gathered(open_desk, mailbox, endpoint):
    urls = f"{mailbox.url}&to=boss@cafe.example&format=html riverside={hook(endpoint, '/river')}"
    desk = await open_desk(
        '[alerts]\nmuted = ["booking_made"]', alert_urls=urls, public_url="https://cafe.example"
    )
    number = await complain(desk, SLY, location="riverside")
    await settled(desk)
    (mail,), (post,) = mailbox.mails, endpoint.posts
    assert "Riverside" in mail.subject and "&lt;b&gt;bold" in mail.html and "<b>" not in mail.html
    text = post.json["message"]
    assert "Awful ＜!channel＞ ＠everyone ［click］" in text and "＞ Prevention: none”" in text
    assert text.endswith(f"https://cafe.example/console#/inbox/complaint/{number}")

    other = desk.service.desk.services.business.locations[0].id
    for count in range(30):
        await notice(desk, "urgent_ticket", location=other, ticket_id=1, words=f"Broken thing {count}.")
    await notice(desk, "booking_made", room="Muted room")
    await settled(desk)
    assert len(mailbox.mails) == 1
    await later(desk, seconds=11)
    assert len(mailbox.mails) == 2 and len(endpoint.posts) == 1
    gathered = mailbox.mails[1]
    assert "29 more" in gathered.subject and "Muted" not in gathered.text
    assert all(f"thing {count}." in " ".join(gathered.text.split()) for count in range(30))

    await notice(desk, "safety", words="I cut my hand")
    await settled(desk)
    assert "Illness or injury" in mailbox.mails[2].subject
    (nameless,) = [each for each in await alerts(desk) if each["kind"] == "booking_made"]
    assert nameless["text"].startswith("Muted room") and "customer" not in nameless["text"]
    assert {each["delivery"] for each in await alerts(desk) if each["kind"] != "booking_made"} == {
        "delivered"
    }


async def test_a_dead_target_is_retried_alone_and_its_url_stays_secret(open_desk, endpoint, caplog):
    caplog.set_level(logging.INFO)
    with open_endpoint() as dead:
        dead.status = 503
        desk = await open_desk(alert_urls=f"{hook(endpoint, '/well')} {hook(dead, '/hush-hush')}")
        async with replica_of(desk) as other:
            await notice(desk, "handover", words="A person, please")
            await asyncio.gather(settled(desk), settled(other))
            desk.clock.advance(seconds=6)
            await asyncio.gather(settled(desk), settled(other))
        await settled(desk)
        assert (len(endpoint.posts), len(dead.posts)) == (1, 2)
        (alert,) = await alerts(desk)
        assert alert["delivery"] == "sending" and "target 2 (json)" in alert["problem"]
        tested = answer(await desk.staff.post("/alerts/test"))["items"]
        assert [each["delivered"] for each in tested] == [True, False] and "503" in tested[1]["problem"]
        shown = [alert, tested, await desk.staff.get("/alerts/targets"), await desk.rows("alert_deliveries")]
        assert "503" in caplog.text and "hush" not in f"{shown} {caplog.text}"

        await left_by_a_dead_process(desk, "alert_deliveries", attempts=500)
        dead.status = 200
        await later(desk, minutes=1)
        assert "A person, please" in dead.posts[-1].json["message"] and len(endpoint.posts) == 2
        assert (await alerts(desk))[0]["delivery"] == "delivered"


async def test_alerts_wait_for_a_target_that_works(open_desk, endpoint):
    desk = await open_desk(
        "[workflows.daily_analysis]\nenabled = false\n[workflows.weekly_report]\nenabled = false"
    )
    assert (await desk.staff.post("/alerts/test")).json()["code"] == "no_target"
    await notice(desk, "handover", words="Long ago")
    desk.clock.advance(days=2)
    await notice(desk, "handover", words="Just now")
    for url in ("mistyped://nothing", hook(endpoint, "/right")):
        desk.folder.settings.alert_urls = SecretStr(url)
        await desk.restart()
        await settled(desk)
    (post,) = endpoint.posts
    assert "Just now" in post.json["message"] and "Long ago" not in post.json["message"]

    # Every kind can be worded in each language, whatever facts it lacks, and cut to a small message.
    for kind in [each for kinds in get_args(AlertKind) for each in get_args(kinds)]:
        await notice(desk, kind, words="很长的话" * 500)
    rows = await desk.database.read(lambda connection: connection.execute(stored.select()).all())
    for language in ("en", "zh"):
        business = desk.service.desk.services.business.model_copy(update={"language": language})
        for batch in (rows, *([row] for row in rows)):
            title, body = message(batch, business, "http://desk/console", room=2048, verbatim=False)
            assert len(f"{title}{body}".encode()) <= 2048 and "http://desk/console#/" in body

    await desk.staff.post(f"/alerts/{rows[0].id}/dismiss")
    assert len(await alerts(desk)) == len(rows) - 1
    await later(desk, days=91)
    assert await desk.rows("alerts") == []


async def test_an_address_cannot_bring_in_other_recipients(open_desk, mailbox):
    desk = await open_desk(mail_url=mailbox.url)
    sly = [
        "a@b.example,c@d.example",
        "a@b.example?bcc=c@d.example",
        "a@b.example\r\nBcc: c@d.example",
        "a@b.example/c@d.example",
        "c%d.example@b.example",
        "Ann <a@b.example>",
    ]
    for address in [*sly, "o'neil@b.example"]:
        subject = "你好\r\nBcc: c@d.example"
        await desk.database.write(
            queue_mail, address, subject, "<b>正文</b>", made_by="visitor:v", now=desk.clock()
        )
    await settled(desk)
    (mail,) = mailbox.mails
    assert (mail.to, mail.subject) == (["o'neil@b.example"], "你好 Bcc: c@d.example")
    assert (mail.text.strip(), mail.html) == ("<b>正文</b>", "")
    assert len(await alerts(desk, "mail_failed")) == len(sly)


async def test_an_alert_goes_once_whatever_the_name_a_slow_target_or_a_wrong_address(
    open_desk, mailbox, endpoint
):
    endpoint.delay, mailbox.refused = 4.5, {"gone@desks.example": "550 5.1.1 No such user"}
    urls = f"{hook(endpoint, '/slow')} {mailbox.url}&to=boss@desks.example,gone@desks.example"
    desk = await open_desk('name = "街角 Joe’s"', own=True, alert_urls=urls)
    await notice(desk, "safety", words="I cut my hand")
    await settled(desk)
    await later(desk, minutes=10)
    (mail,), (post,) = mailbox.mails, endpoint.posts
    assert "街角 Joe’s" in post.json["title"] and "街角 Joe’s" in mail.sender
    assert [each["delivery"] for each in await alerts(desk, "safety")] == ["delivered"]


async def test_wecom_and_dingtalk_have_an_alert_only_once_their_errcode_is_zero(
    open_desk, endpoint, monkeypatch
):
    for scheme, path in (("wecombot", "wecom?key={key}"), ("dingtalk", "ding?access_token={token}")):
        monkeypatch.setattr(type(plugin_for(f"{scheme}://abc")), "notify_url", f"{endpoint.url}/{path}")
    endpoint.answer = b'{"errcode": 310000, "errmsg": "keywords not in content"}'
    desk = await open_desk(alert_urls="wecombot://abc dingtalk://SECabc@def")
    await notice(desk, "safety", words="我割伤了手")
    await settled(desk)
    [alert] = await alerts(desk, "safety")
    assert (alert["delivery"], alert["problem"].count("errcode 310000")) == ("sending", 2)

    endpoint.answer = b'{"errcode": 0, "errmsg": "ok"}'
    await later(desk, seconds=6)
    assert [each["delivery"] for each in await alerts(desk, "safety")] == ["delivered"]
    assert ["我割伤了手" in post.json["text"]["content"] for post in endpoint.posts] == [True] * 4
    query = next(
        dict(parse_qsl(urlsplit(post.path).query)) for post in endpoint.posts if "/ding" in post.path
    )
    signature = hmac.digest(b"SECabc", f"{query['timestamp']}\nSECabc".encode(), "sha256")
    assert (query["access_token"], query["sign"]) == ("def", base64.b64encode(signature).decode())


async def test_a_mail_is_given_up_only_for_an_address_that_does_not_exist(open_desk, mailbox):
    desk = await open_desk(mail_url=mailbox.url)
    for address in ("ann@b.example", "gone@b.example"):
        await desk.database.write(
            queue_mail, address, "Hello", "Hello", made_by="visitor:v", now=desk.clock()
        )
    for mailbox.refused, mailbox.refusal in (
        ({"desk@cafe.example": "553 5.1.1 User unknown"}, None),
        (
            {"ann@b.example": "550 5.1.0 <desk@cafe.example>: Sender address rejected: User unknown"},
            "550 5.4.5 Daily limit",
        ),
        ({"gone@b.example": "550 5.1.1 No such user"}, None),
    ):
        assert await alerts(desk, "mail_failed") == []
        await later(desk, minutes=1)
    assert [mail.to for mail in mailbox.mails] == [["ann@b.example"]]
    assert len(await alerts(desk, "mail_failed")) == 1
