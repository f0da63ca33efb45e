import asyncio
from datetime import UTC, datetime, time, timedelta
from zoneinfo import ZoneInfo

import pytest

from frontdesk.cli.report import report
from frontdesk.database.outbox import queue_run, waiting
from frontdesk.database.tables.workflows import runs
from frontdesk.domain.errors import Invalid, Refusal
from frontdesk.workflows.schedule import Schedule
from tests.desk import answer
from tests.workflows.happenings import alerts, complain, later, left_by_a_dead_process, replica_of, settled


async def subjects(desk):
    listed = (await desk.staff.get("/workflows"))["items"]
    return [[run["subject"] for run in each["runs"] if run["status"] == "done"] for each in listed[:2]]


@pytest.mark.parametrize(
    ("start", "at", "expected"),
    [
        ("2027-03-13", time(9), ["13 14:00", "14 13:00", "15 13:00"]),
        ("2027-03-13", time(2, 30), ["13 07:30", "14 07:30", "15 06:30"]),
        ("2027-11-06", time(1, 30), ["06 05:30", "07 05:30", "08 06:30"]),
    ],
)
def test_daylight_saving_neither_skips_nor_repeats_a_run(start, at, expected):
    schedule = Schedule("daily_analysis", True, ZoneInfo("America/New_York"), at)
    now = datetime.fromisoformat(start).replace(tzinfo=UTC)
    for due in expected:
        now = schedule.next(now)
        assert f"{now:%d %H:%M}" == due and schedule.last(now + timedelta(hours=2)) == now


async def test_a_run_happens_once_across_replicas_and_a_missed_one_is_made_up_once(open_desk):
    # It is 16:30 on Monday there, so a new install has just missed both.
    desk = await open_desk(timezone="Asia/Shanghai")
    await settled(desk)
    assert await desk.rows("runs") == []

    await desk.stop()
    desk.clock.advance(days=17)
    await desk.start()
    await settled(desk)
    assert await subjects(desk) == [["2027-01-20"], ["2027-01-17"]]

    async with replica_of(desk) as other:
        await later(desk, hours=16, minutes=29)
        assert len(await desk.rows("runs")) == 2
        desk.clock.advance(minutes=2)
        await asyncio.gather(settled(desk), settled(other))
    await settled(desk)
    assert await subjects(desk) == [["2027-01-21", "2027-01-20"], ["2027-01-17"]]
    assert [row["attempts"] for row in await desk.rows("runs")] == [1, 1, 1]
    assert [each["kind"] for each in await alerts(desk)] == ["weekly_report"]


async def test_a_bad_day_alerts_once_even_if_its_run_is_cut_short(open_desk):
    rule = "[workflows]\ndaily_analysis = {threshold = 0.5, fewest_answers = 3, enabled = false}\n"
    desk = await open_desk(f"{rule}weekly_report.enabled = false\nnegative_feedback_alert.enabled = false")
    alerted = []
    for sentiment in ("negative", "negative", "positive", "positive"):
        await complain(desk, "About today", sentiment=sentiment)
        run = answer(await desk.staff.post("/workflows/daily_analysis/runs", day="2027-01-04"))
        alerted.append(run["result"]["alerted"])
    assert alerted == [False, False, True, False] and await desk.rows("follow_ups") == []
    (alert,) = await alerts(desk)
    assert "2 of 3" in alert["title"]

    again = runs.update().values(waiting(desk.clock() + timedelta(seconds=1)))
    await desk.database.write(lambda connection: connection.execute(again))
    await left_by_a_dead_process(desk, "runs", attempts=1)
    await later(desk, seconds=2)
    assert {(row["status"], row["attempts"]) for row in await desk.rows("runs")} == {("done", 2)}
    assert await alerts(desk) == [alert] and len((await desk.staff.get("/reports"))["items"]) == 4
    assert (await desk.staff.post("/workflows/weekly_report/runs", day="2031-01-01")).status_code == 422
    unknown = answer(await desk.staff.post("/workflows/negative_feedback_alert/runs", feedback_id=99_999))
    assert unknown["status"] == "failed" and "no feedback numbered 99999" in unknown["problem"]


async def test_a_run_that_keeps_failing_is_given_up_and_staff_are_told(open_desk, monkeypatch):
    async def refuse(*_):
        raise Refusal("The feedback server is away.")

    monkeypatch.setattr("frontdesk.workflows.runs.daily_report", refuse)
    desk = await open_desk("[workflows]\ndaily_analysis.enabled = false\nweekly_report.enabled = false")
    await desk.database.write(queue_run, "daily_analysis", "2027-01-03", now=desk.clock(), day="2027-01-03")
    for _ in range(8):
        await later(desk, hours=2)
    assert [(row["status"], row["attempts"]) for row in await desk.rows("runs")] == [("failed", 6)]
    (alert,) = await alerts(desk)
    assert "daily_analysis" in alert["title"] and "server is away" in alert["text"]


async def test_the_command_prints_writes_and_alerts_with_no_service(open_desk, endpoint, tmp_path, capsys):
    desk = await open_desk(alert_urls=f"json://127.0.0.1:{endpoint.port}/")
    await desk.stop()
    page, text = tmp_path / "week.html", tmp_path / "week.md"
    await report(desk.folder, desk.clock, "weekly_report", None, [page, text], desk._readers)
    assert capsys.readouterr().out.strip() == text.read_text("utf-8").strip() != ""
    assert "<svg" in page.read_text("utf-8") and "#/feedback/reports/" in endpoint.posts[0].json["message"]
    with pytest.raises(Invalid, match=r"must end in \.html or \.md"):
        await report(desk.folder, desk.clock, "weekly_report", None, [tmp_path / "week.pdf"])
