from pydantic import SecretStr

from frontdesk.domain.caller import Caller
from frontdesk.domain.calls import Call
from tests.desk import answer
from tests.workflows.happenings import alerts, complain, later, settled, tool

TEMPLATES = """
[replies.en]
waiting = "Sorry about the {topic} at {location}, {name}. {coupon} {0.__class__}"
default = "Have a coffee on us."
"""


async def as_visitor(desk, name, **args):
    """On the desk's own thread, through the gate."""
    call, caller = Call(server="feedback", tool=name, args=args), Caller(role="visitor", id=desk.thread_id)
    return await desk.service.desk.services.gate.call(call, caller, f"{name} {args}")


async def test_a_complaint_is_planned_answered_once_and_resolved(open_desk, mailbox):
    desk = await open_desk(mail_url=f"{mailbox.url}&to=owner@cafe.example&bcc=spy@cafe.example")
    await desk.say("The coffee was cold and tasted awful")
    await settled(desk)
    (follow_up,) = (await desk.staff.get("/follow-ups"))["items"]
    number, path = follow_up["feedback_id"], f"/follow-ups/{follow_up['feedback_id']}"
    assert follow_up["status"] == "following_up" and "sorry that your order" in follow_up["draft"]
    assert "remake or refund" in " ".join(follow_up["plan"]["immediate"]) and all(follow_up["plan"].values())
    (alert,) = await alerts(desk)
    assert "“The coffee was cold and tasted awful”" in alert["text"]
    assert (alert["delivery"], alert["link"]) == ("none", f"#/inbox/complaint/{number}")

    for _ in range(2):
        assert answer(await desk.staff.post(f"{path}/reply", text="So sorry <3"))["status"] == "replied"
    assert (await desk.staff.post(f"{path}/reply", text="Again")).json()["code"] == "already_replied"
    said = (await desk.thread())["messages"]
    assert [each["content"] for each in said if each["role"] == "staff"] == ["So sorry <3"]

    # The address comes after the reply, and a change of it sends no second mail.
    for contact in ("Ann, ann+cafe@mail.example, 555 0100", "other@mail.example"):
        assert (await as_visitor(desk, "add_contact", feedback_id=number, contact=contact)).status == "done"
        await settled(desk)
    (mail,) = mailbox.mails
    assert (mail.to, mail.text.strip()) == (["ann+cafe@mail.example"], "So sorry <3")
    assert (
        await as_visitor(desk, "add_contact", feedback_id=1, contact="me@mail.example")
    ).status == "failed"

    assert "tasted awful" in (await desk.staff.say("List my tasks"))["reply"]
    await desk.staff.approve(await desk.staff.say(f"Mark task {follow_up['task_id']} as done"))
    assert (await desk.staff.get(path))["status"] == "resolved"
    assert await alerts(desk) == [] and (await desk.staff.get("/follow-ups"))["items"] == []

    await desk.service.people.erase(f"visitor:{desk.thread_id}")
    assert [await desk.rows(table) for table in ("alerts", "mails", "follow_ups", "tasks")] == [[]] * 4


async def test_drafts_follow_templates_language_and_severity(open_desk):
    desk = await open_desk(TEMPLATES)
    slow = {"topics": {"waiting": "negative"}, "location": "riverside"}
    numbers = [
        await complain(desk, "Forty minutes for a tea", customer_name="{business}", rating=1, **slow),
        await complain(desk, "Too dear for what it is", topics={"price": "negative"}),
        await complain(desk, "等了四十分钟才上菜", **slow),
        await complain(desk, "Great cake, but I burned my hand on the pot", sentiment="positive", rating=5),
        await complain(desk, "It was all right", sentiment="neutral"),
    ]
    await settled(desk)
    assert (await desk.staff.request("GET", f"/follow-ups/{numbers[4]}")).status_code == 404
    for rating in (1, 5, 2):
        await tool(desk, "feedback.rate_feedback", feedback_id=numbers[4], rating=rating)
        await settled(desk)

    first = await desk.staff.get("/follow-ups", limit=3)
    listed = (first["items"] + (await desk.staff.get("/follow-ups", after=first["next"]))["items"])[::-1]
    assert [each["feedback_id"] for each in listed] == numbers
    assert [each["severity"] for each in listed] == ["high", "low", "medium", "critical", "high"]
    assert (
        listed[0]["draft"] == "Sorry about the waiting time at Riverside, {business}. {coupon} {0.__class__}"
    )
    assert listed[1]["draft"] == "Have a coffee on us." and listed[1]["due_date"] == "2027-01-07"
    assert "让您久等了" in listed[2]["draft"] and "see a doctor" in listed[3]["draft"]
    assert len(await alerts(desk, "safety")) == 1 and len(await alerts(desk, "negative_feedback")) == 5

    answer(await desk.staff.post(f"/follow-ups/{numbers[0]}/resolve"))
    assert len((await tool(desk, "notes.list_tasks"))["tasks"]) == 4

    # A rehearsal leaves nothing behind.
    before = await alerts(desk)
    call = Call(
        server="feedback", tool="collect_feedback", args={"customer_name": "", "feedback": "I got sick"}
    )
    assert (
        await desk.service.desk.services.gate.rehearse(call, Caller(role="visitor", id="v"))
    ).status == "done"
    await settled(desk)
    assert await alerts(desk) == before


async def test_mail_waits_for_a_mail_url_and_goes_to_the_account(open_desk, mailbox):
    desk = await open_desk()
    await desk.customer(1).say("The waiter was very rude to me")
    await settled(desk)
    (follow_up,) = (await desk.staff.get("/follow-ups"))["items"]
    path = f"/follow-ups/{follow_up['feedback_id']}"
    assert (
        "FRONTDESK_MAIL_URL" in answer(await desk.staff.post(f"{path}/reply", text="Sorry"))["mail_problem"]
    )

    desk.folder.settings.mail_url = SecretStr(mailbox.url)
    mailbox.refusal = "451 Try later"
    await desk.restart()
    await settled(desk)
    assert "451" in (await desk.staff.get(path))["mail_problem"]
    mailbox.refusal = None
    await later(desk, seconds=6)
    assert [mail.to for mail in mailbox.mails] == [[(await desk.rows("customers", id=1))[0]["email"]]]
    assert [(row["status"], row["body"]) for row in await desk.rows("mails")] == [("done", "")]
