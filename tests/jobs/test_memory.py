import pytest

BOOK = "Book a room tomorrow from 9 to 10"


async def facts(desk):
    return [each["fact"] for each in await desk.rows("memories")]


@pytest.mark.parametrize(
    ("said", "room"),
    [
        (["Remember that I prefer Room 2"], "room-2"),
        (["Remember that I like Room 2 but not Room 3"], "room-2"),
        (["Remember that I like Room 3 because it is not noisy"], "room-3"),
        (["Remember that Room 1 and Room 2 are too small for me"], "room-3"),
        (["记住我不喜欢会议室1，特别喜欢会议室3"], "room-3"),
        (["请记住我喜欢会议室3"], "room-3"),
        (["Remember that I don't like Room 1"], "room-2"),
        (["Remember that I prefer Room 2", "Please remember my favourite is Room 3"], "room-3"),
    ],
)
async def test_a_preference_changes_the_proposal_in_the_next_thread(desk, said, room):
    for message in said:
        assert (await desk.customer(1).say(message))["approvals"] == []
    assert (await desk.customer(1).say(BOOK))["approvals"][0]["args"]["room_id"] == room
    assert (await desk.customer(2).say(BOOK))["approvals"][0]["args"]["room_id"] == "room-1"
    assert (await desk.customer(1).say("Book Room 1 tomorrow from 9 to 10"))["approvals"][0]["args"][
        "room_id"
    ] == "room-1"


async def test_people_list_and_forget_their_own_memories_only(desk):
    alice = desk.customer(1)
    for message in (
        "Remember that I take oat milk.",
        "记住我对花生过敏",
        "I sit by the window, remember that",
    ):
        await alice.say(message)
    assert await facts(desk) == ["I take oat milk", "我对花生过敏", "I sit by the window"]
    for other in (desk, desk.customer(2), desk.staff):
        assert "nothing" in (await other.say("What do you remember about me?"))["reply"]
        await other.say("Forget that I take oat milk")
    assert "oat milk" in (await desk.customer(1).say("What do you remember about me?"))["reply"]

    await alice.say("Forget that I take oat milk")
    assert (await alice.say("Forget my birthday"))["status"] == "needs_input"
    await alice.say("the second one")
    assert await facts(desk) == ["我对花生过敏"]
    turn = await alice.say("Forget everything about me")
    assert await facts(desk) == ["我对花生过敏"]
    await alice.approve(turn)
    assert await facts(desk) == []


async def test_staff_keep_tasks_with_due_dates(desk):
    staff = desk.staff
    await staff.approve(await staff.say("Add a task: call the supplier"))
    await staff.approve(await staff.say("Remind me to send the invoices on Friday"))
    await staff.approve(await staff.say("添加任务：明天擦窗户"))
    stored = [(each["title"], str(each["due_date"])) for each in await desk.rows("tasks")]
    assert stored == [
        ("call the supplier", "None"),
        ("send the invoices on Friday", "2027-01-08"),
        ("明天擦窗户", "2027-01-05"),
    ]

    await staff.approve(await staff.say("Mark the supplier task as done"))
    await staff.approve(await staff.say("擦窗户的任务完成了"))
    desk.clock.advance(days=7)
    listed = (await staff.say("Show my tasks"))["reply"]
    assert "1 open task" in listed and "invoices" in listed and "overdue" in listed
    assert "only staff" in (await desk.customer(1).say("Show my tasks"))["reply"]


async def test_a_task_is_known_by_the_whole_of_its_number(desk):
    await desk.staff.approve(await desk.staff.say("Add a task: call the supplier"))
    await desk.database.write(lambda connection: connection.exec_driver_sql("UPDATE tasks SET id = 1234"))
    assert (await desk.staff.say("Complete task 12345"))["approvals"] == []
    assert (await desk.staff.say("1234"))["approvals"][0]["args"] == {"task_id": 1234}
