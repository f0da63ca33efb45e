import asyncio
import re
from datetime import date, timedelta

from markdown_it import MarkdownIt

from frontdesk.testing import says
from frontdesk.workflows.reports.building import daily_report, weekly_report
from tests.desk import MONDAY_MORNING, answer

SUNDAY, MONDAY = date(2027, 1, 3), MONDAY_MORNING.date()
MARKUP = "Lovely <script>alert(1)</script> cake ![x](http://example.invalid/x.png) **so** good |\n# Heading"


async def read(desk, report, format):
    response = await desk.staff.request("GET", f"/reports/{report.id}", params={"format": format})
    assert response.headers["content-type"].startswith(f"text/{format}")
    return response.text


async def test_a_weekly_report_has_the_rooms_takings_and_occupancy(desk):
    times = {"start_time": "2027-01-04 09:00:00", "end_time": "2027-01-04 16:00:00"}
    answer(await desk.staff.post("/tools/rooms/book_meeting_room", room_id="room-2", **times))
    report = await weekly_report(desk.service.desk.services, MONDAY, "rooms")
    assert "The rooms took $126 and were booked for 2.4%" in report.summary
    assert r"| Room 2 | 1 | 7.1% | 0 | \$126 |" in await read(desk, report, "markdown")
    assert "7.1%" in await read(desk, report, "html")


async def test_a_weekly_report_is_stored_once_and_stands_alone(desk):
    services = desk.service.desk.services
    week = [
        row for row in await desk.rows("feedback") if row["created_at"].date() > SUNDAY - timedelta(days=7)
    ]
    negative = sum(row["sentiment"] == "negative" for row in week)
    report, again = await asyncio.gather(*(weekly_report(services, SUNDAY, "one") for _ in range(2)))
    assert report == again and len(await desk.rows("reports", run_key="one")) == 1
    assert (report.count, report.negative) == (len(week), negative) and "invented" in report.summary

    html, markdown = await read(desk, report, "html"), await read(desk, report, "markdown")
    for text in (html, markdown):
        for part in (
            "invented",
            f"{negative} of {len(week)}",
            "Recommendations",
            "Success stories",
            "Wifi",
            "clearly risen",
        ):
            assert part in text
    assert html.count("<svg") == 2 and not re.search(r"<script|<link|src=|href=|url\(|@import", html)

    empty = await weekly_report(services, date(2020, 1, 5), "empty")
    assert (
        empty.count == 0 and "No feedback came in" in empty.html and "No feedback came in" in empty.markdown
    )
    first = await desk.staff.get("/reports", kind="weekly", limit=1)
    second = await desk.staff.get("/reports", kind="weekly", limit=1, after=first["next"])
    assert [page["items"][0]["title"] for page in (first, second)] == [empty.title, report.title]
    for person, path, status in (
        (desk, "/reports", 401),
        (desk.customer(1), f"/reports/{report.id}", 403),
        (desk.staff, "/reports/999", 404),
    ):
        assert (await person.request("GET", path)).status_code == status


async def test_a_customers_words_stay_text_and_go_with_them(open_desk):
    desk = await open_desk('name = "A <b>&</b> B"\nlanguage = "zh"', own=True)
    await desk.customer(1).say("The tables were filthy and sticky, 1 star")
    answer(
        await desk.staff.post("/tools/feedback/collect_feedback", customer_name="", feedback=MARKUP, rating=5)
    )
    report = await daily_report(desk.service.desk.services, MONDAY, "today")
    assert report.title == "反馈日报（2027年1月4日）" and (report.count, report.negative) == (2, 1)
    assert "虚构" not in report.html and "filthy" not in report.summary + str(await desk.rows("reports"))
    for html in (report.html, MarkdownIt().enable("table").render(report.markdown)):
        assert "&lt;script&gt;" in html and "**so**" in html and "filthy" in html
        assert not re.search("<script|<img|<b>|<h1>Heading", html)

    await desk.service.people.erase("customer:1")
    for format in ("html", "markdown"):
        text = await read(desk, report, format)
        assert "filthy" not in text and "Lovely" in text


async def test_a_model_words_the_advice_from_figures_alone(open_desk, model):
    services = (await open_desk(model=model)).service.desk.services
    model.then(says("Waiting time is the main complaint. Time orders at the busiest hours first."))
    assert "busiest hours first." in (await weekly_report(services, SUNDAY, "good")).html
    assert "Waiting time" in str(model.requests) and "apologised" not in str(model.requests)
    model.then(says("Complaints fell by 9731."))
    report = await weekly_report(services, SUNDAY, "bad")
    assert "9731" not in report.html + report.markdown and "Recommendations" in report.markdown
