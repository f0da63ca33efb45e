from frontdesk.cli.transfer import import_file, undo_import
from frontdesk.folder.data_folder import DataFolder
from frontdesk.settings import Settings
from frontdesk.transfer.interface import ImportOptions
from tests.desk import answer

REVIEWS = "date,comment,food,rating,sentiment,topics\n2026-03-14,Cold,1,2,negative,food\n"
GROWN = REVIEWS + "2026-03-15,Buy pills,1,5,positive,food\n"


async def load(desk, kind, content, **options):
    return answer(await desk.staff.request("POST", f"/imports/{kind}", content=content, params=options))


async def undo(desk, report, **options):
    undone = answer(await desk.staff.request("POST", f"/imports/{report['import_id']}/undo", params=options))
    return undone["removed"], [(each["label"], each["reason"]) for each in undone["kept"]]


async def tool(desk, name, **args):
    return answer(await desk.staff.post(f"/tools/{name}", **args))


async def locations(desk):
    return (await desk.staff.get("/front"))["locations"]


async def newest(desk, table):
    return (await desk.rows(table))[-1]["id"]


async def test_a_misread_file_is_undone_and_imported_again(desk):
    before, settings = await desk.rows("feedback"), await locations(desk)
    wrong = await load(
        desk,
        "feedback",
        GROWN,
        map="rating=food",
        fill="location=Moon",
        add_locations=True,
        file_name="a.csv",
    )
    [listed] = (await desk.staff.get("/imports"))["items"]
    assert (listed["import_id"], listed["file_name"], listed["added"]) == (wrong["import_id"], "a.csv", 2)
    assert await undo(desk, wrong, dry_run=True) == (2, [])
    assert len(await desk.rows("feedback")) == len(before) + 2 and await locations(desk) != settings

    assert await undo(desk, wrong) == (2, [])
    assert await desk.rows("feedback") == before and await locations(desk) == settings
    assert (await desk.staff.post(f"/imports/{wrong['import_id']}/undo")).json()["code"] == "unknown_import"
    await load(desk, "feedback", GROWN)
    assert [each["rating"] for each in (await desk.rows("feedback"))[-2:]] == [2, 5]


async def test_what_was_changed_or_used_since_stays(desk):
    before = await desk.rows("customers")
    rows = [f"{name},{name}@example.org" for name in ("Idle", "Renamed", "Talked", "Ticketed")]
    known = f"900,{before[0]['name']},{before[0]['email']}"
    people = await load(desk, "customers", "\n".join(["id,name,email", known, *(f",{row}" for row in rows)]))
    last = await newest(desk, "customers")
    await tool(desk, "customers/modify_customer", customer_id=last - 2, updates={"phone": "0113 496 0000"})
    await desk.customer(last - 1).say("Hello")
    issues = "email,issue,comments\nTicketed@example.org,Key,Rang\n,Wifi,\n,Door,Rang\n"
    tickets = await load(desk, "tickets", issues)
    await tool(desk, "customers/comment_on_ticket", ticket_id=await newest(desk, "tickets"), comment="Mended")

    kept = [("Renamed", "changed"), ("Talked", "used")]
    assert await undo(desk, people) == (1, [*kept, ("Ticketed", "used")])
    assert await undo(desk, tickets) == (2, [("Door", "changed")])
    assert await undo(desk, people) == (1, kept)
    assert (await desk.rows("customers"))[:-2] == before
    assert [each["added"] for each in (await desk.staff.get("/imports"))["items"]] == [1, 2]


async def test_a_booked_room_stays_with_its_location(desk):
    content = "room,seats,branch\nNook,2,Quay\nLoft,8,Hill\n"
    rooms = await load(desk, "rooms", content, add_locations=True)
    times = {"start_time": "2027-01-06 09:00:00", "end_time": "2027-01-06 10:00:00"}
    await tool(desk, "rooms/book_meeting_room", room_id="nook", **times)
    assert await undo(desk, rooms) == (1, [("Nook", "used"), ("Quay", "used")])
    business = desk.service.desk.services.business
    assert (business.rooms[-1].id, business.locations[-1].id) == ("nook", "quay")


async def test_a_deleted_entry_does_not_come_back_with_the_next_export(desk):
    first = await load(desk, "feedback", GROWN)
    await tool(desk, "feedback/delete_feedback", feedback_id=await newest(desk, "feedback"))
    again = await load(desk, "feedback", GROWN + "2026-03-16,Warm,1,4,positive,food\n")
    assert again["added"] == 1 and [each["code"] for each in again["notes"] if each["code"] == "deleted"]
    assert await undo(desk, first) == (1, [])
    assert (await load(desk, "feedback", GROWN))["added"] == 2


async def test_deleting_a_complaint_takes_its_follow_up_along(desk):
    await desk.service.workflows.catch_up()
    tables = ("feedback", "feedback_topics", "follow_ups", "tasks", "alerts", "mails")
    before = [await desk.rows(table) for table in tables]
    await desk.customer(1).say("The coffee was cold and awful")
    await desk.service.workflows.catch_up()
    entry = await newest(desk, "feedback")
    await tool(desk, "feedback/reply_to_feedback", feedback_id=entry, reply="Sorry")
    refused = await desk.customer(1).post("/tools/feedback/delete_feedback", feedback_id=entry)
    assert refused.status_code in (403, 404)

    await tool(desk, "feedback/delete_feedback", feedback_id=entry)
    await desk.service.workflows.catch_up()
    assert [await desk.rows(table) for table in tables] == before


async def test_erasing_someone_takes_the_name_of_a_file_that_held_only_them(desk):
    await load(desk, "customers", "name\nAnn\nBo\n", file_name="members.csv")
    await load(desk, "customers", "name\nDana Roy\n", file_name="Dana Roy.csv")
    for number in range(last := await newest(desk, "customers"), last - 2, -1):
        answer(await desk.staff.request("DELETE", f"/people/customer:{number}"))
    assert [each["file_name"] for each in (await desk.staff.get("/imports"))["items"]] == ["", "members.csv"]


def test_the_commands_list_and_undo(shell, database_url, capsys):
    shell.data.mkdir()
    (shell.data / "frontdesk.toml").write_text('name = "New"\n')
    (file := shell.folder / "people.csv").write_text("name\nAnn\nBo\n")
    folder = DataFolder(Settings(data=shell.data, timezone="UTC", database_url=database_url))
    import_file(folder, "customers", file, ImportOptions(file_name=file.name))
    assert "frontdesk undo-import 1" in capsys.readouterr().out
    undo_import(folder, None, dry_run=False)
    assert "2 customers  people.csv" in capsys.readouterr().out
    assert shell.run("undo-import", "1").stdout == "Removed 2 rows from customers.\n"
