import csv
import io
import json

from openpyxl import load_workbook

from frontdesk.cli.transfer import export_file, import_file
from frontdesk.folder.data_folder import DataFolder
from frontdesk.settings import Settings
from frontdesk.transfer.interface import ImportOptions
from frontdesk.transfer.transfers import Files
from tests.desk import answer

KINDS = ("rooms", "customers", "tickets", "feedback")
AWKWARD = [
    '=HYPERLINK("http://example.com","咖啡")',
    "'=quoted already",
    '-3 stars,\r\n"really"\rso; _x000D_ \x07 \u2028😀',
    "NULL",
    "007",
]


async def post(desk, kind, content, **options):
    return await desk.staff.request("POST", f"/imports/{kind}", content=content, params=options)


async def exported(desk, kind, format):
    response = await desk.staff.request("GET", f"/exports/{kind}", params={"format": format})
    assert response.is_success, response.text
    return response.content


async def test_a_full_export_imports_back_unchanged(desk, tmp_path, database_url, request):
    alice, tool = desk.customer(1), desk.staff.post
    # It leaves gaps among the numbers.
    answer(await desk.staff.request("DELETE", "/people/customer:4"))
    ticket_id = (await desk.rows("tickets"))[0]["id"]
    for text in AWKWARD:
        topics = (
            {"food": "positive", "odd; one: out": "negative"} if text == "007" else {"service": "neutral"}
        )
        entry = {"customer_name": "@Al", "feedback": text, "sentiment": "neutral", "topics": topics}
        answer(await tool("/tools/feedback/collect_feedback", **entry))
        answer(await tool("/tools/customers/comment_on_ticket", ticket_id=ticket_id, comment=text))
    answer(await tool("/tools/customers/assign_ticket", ticket_id=ticket_id, assignee="+Mia"))
    await alice.say("The coffee was lovely, thank you. My name is Ally")
    before = {kind: await exported(desk, kind, "jsonl") for kind in KINDS}
    assert all(part in before["tickets"] for part in (b"+Mia", b"quoted already"))

    for format in ("csv", "xlsx", "jsonl"):
        files = {kind: await exported(desk, kind, format) for kind in KINDS}
        url = database_url and request.getfixturevalue("postgres").new_database()
        empty = DataFolder(Settings(data=tmp_path / format, timezone="UTC", database_url=url))
        empty.create()
        empty.business_file.write_text('name = "New"\n')
        with empty.database() as database:
            for kind, content in files.items():
                again = answer(await post(desk, kind, content))
                assert (again["added"], again["known"]) == (0, before[kind].count(b"\n"))

                other = Files(empty, database, empty.business(), desk.clock)
                assert other.load(kind, io.BytesIO(content), ImportOptions(), lambda *step: None).stored
                Files(empty, database, empty.business(), desk.clock).export(
                    kind, "jsonl", after := io.BytesIO()
                )
                assert after.getvalue() == before[kind], (kind, format)

    as_csv = await exported(desk, "feedback", "csv")
    assert as_csv.startswith(b"\xef\xbb\xbf")
    cells = [cell for row in csv.reader(io.StringIO(as_csv.decode(), newline="")) for cell in row]
    assert f"'{AWKWARD[0]}" in cells and not any(cell.startswith(tuple("=+-@")) for cell in cells)
    sheet = load_workbook(io.BytesIO(await exported(desk, "feedback", "xlsx"))).active
    assert {cell.data_type for row in sheet for cell in row if cell.value == AWKWARD[0]} == {"s"}
    assert (await exported(desk, "bookings", "csv")).decode("utf-8-sig").startswith("booking_id,room_id,")


async def test_an_import_alerts_nobody_and_the_desk_goes_on_from_it(desk):
    complaint = "id,comment,rating,date\n5000,I was sick after the sandwich,1,2027-01-04 08:00\n"
    held = await desk.rows("feedback")
    assert answer(await post(desk, "feedback", complaint, dry_run=True))["added"] == 1
    refused = await post(desk, "feedback", complaint + "5001,Fine,six,\n", language="zh")
    assert refused.status_code == 422 and refused.json()["report"]["problems"][0]["line"] == 3
    assert "评分“six”" in refused.json()["detail"]
    assert await desk.rows("feedback") == held

    events = (await post(desk, "feedback", complaint, stream=True, map="feedback=#2")).text
    assert json.loads(events.rpartition("event: done\ndata: ")[2])["stored"]
    answer(await post(desk, "tickets", "issue,priority\nA guest was injured on the stairs,high\n"))
    await desk.service.workflows.catch_up()
    assert [each for each in await desk.rows("alerts") if each["feedback_id"] or each["ticket_id"]] == []
    assert [each for each in await desk.rows("follow_ups") if each["feedback_id"] == 5000] == []
    await desk.say("The coffee was lovely")
    assert (await desk.rows("feedback"))[-1]["id"] == 5001


def test_the_command_says_how_it_read_the_file_and_what_settles_a_doubt(shell, database_url, capsys):
    shell.data.mkdir()
    (shell.data / "frontdesk.toml").write_text('name = "New"\n')
    (shell.folder / "old.csv").write_text("When;Review;Mood\n03/04/2026;咖啡很好喝;calm\n", encoding="gbk")
    asked = shell.run("import", "feedback", "old.csv")
    assert asked.returncode == 1
    assert 'feedback           ← #2 "Review"' in asked.stdout and 'Left out: #3 "Mood"' in asked.stdout
    assert "old.csv, line 2:" in asked.stderr and "--dates day-first    3 April 2026" in asked.stderr

    folder = DataFolder(Settings(data=shell.data, timezone="UTC", database_url=database_url))
    import_file(folder, "feedback", shell.folder / "old.csv", ImportOptions(dates="day-first"))
    assert "Added 1 of 1 row" in capsys.readouterr().out
    export_file(folder, "feedback", None, shell.folder / "new.csv")
    assert ",咖啡很好喝,,positive," in (shell.folder / "new.csv").read_text(encoding="utf-8")
