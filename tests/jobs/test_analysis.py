from datetime import timedelta
from itertools import product

import pytest
from scipy.stats import fisher_exact

from frontdesk.database.tables.feedback import feedback, feedback_topics
from frontdesk.domain.trends import fisher, trend
from frontdesk.testing import reading, request
from frontdesk.transfer.importing.storing import IMPORTER
from tests.desk import MONDAY_MORNING, answer


async def tool(desk, name, **args):
    return answer(await desk.staff.post(f"/tools/feedback/{name}", **args))["result"]


async def replace_feedback(desk, entries):
    """Each is its age in days, its rating, its words and its topics, stored as an import stores them."""

    def store(connection):
        connection.execute(feedback.delete())
        for days_ago, rating, words, *topics in entries:
            feeling = "positive" if rating > 3 else "negative" if rating < 3 else "neutral"
            row = {"customer_name": "Anonymous", "status": "received", "made_by": IMPORTER}
            row |= {"feedback": words, "rating": rating, "sentiment": feeling, "location": "downtown"}
            insert = feedback.insert().values(**row, created_at=MONDAY_MORNING - timedelta(days=days_ago))
            number = connection.scalar(insert.returning(feedback.c.id))
            for topic in topics:
                connection.execute(
                    feedback_topics.insert().values(feedback_id=number, topic=topic, sentiment=feeling)
                )

    await desk.database.write(store)


def between(rows, first_days_ago, last_days_ago):
    return [
        row
        for row in rows
        if last_days_ago <= (MONDAY_MORNING.date() - row["created_at"].date()).days <= first_days_ago
    ]


def negative(rows):
    return sum(row["sentiment"] == "negative" for row in rows)


def test_a_change_is_a_trend_only_when_chance_does_not_explain_it():
    # Fisher's own tea-tasting table, and the textbook one on dieting.
    assert fisher((3, 4), (1, 4)) == pytest.approx(34 / 70)
    assert fisher((1, 12), (9, 12)) == pytest.approx(0.002759, abs=1e-6)
    for shares in product([(0, 10), (5, 10), (10, 10), (7, 31), (9_900, 40_000), (10_100, 40_000)], repeat=2):
        theirs = fisher_exact([[hits, size - hits] for hits, size in shares]).pvalue
        assert fisher(*shares) == pytest.approx(theirs)
    assert trend((9, 9), (0, 9)) == "too_few"
    assert trend((8, 20), (4, 20)) == "steady"
    assert trend((80, 200), (40, 200)) == "worse"
    assert trend((80, 200), (40, 200), more_is_better=True) == "better"
    assert (trend((12, 40), (4, 40)), trend((12, 40), (4, 40), tests=8)) == ("worse", "steady")


async def test_todays_count_comes_from_the_database_and_only_staff_get_it(desk):
    assert "0 entries" in (await desk.staff.say("How many people gave feedback today?"))["reply"]
    await desk.say("The coffee was wonderful, 5 stars")
    await desk.visitor().say("The tables were filthy, 2 stars")
    reply = (await desk.staff.say("How many people gave feedback today?"))["reply"]
    assert "2 people gave 2 pieces" in reply and "1 positive" in reply and "3.5 out of 5" in reply
    assert "2 条反馈" in (await desk.staff.say("今天有多少人留了反馈？"))["reply"]
    await desk.customer(2).say("The cake was stale, 2 stars")
    assert [each["rating"] for each in (await tool(desk, "search_feedback", customer_id=2))["items"]] == [2]
    for person in (desk.visitor(), desk.customer(1)):
        for question in ("What's the overall feedback trend?", "Show me the negative reviews"):
            reply = (await person.say(question))["reply"]
            assert "only staff" in reply and "%" not in reply


async def test_a_comparison_and_its_follow_ups_agree_with_the_rows(desk):
    riverside, downtown = [await desk.rows("feedback", location=each) for each in ("riverside", "downtown")]
    week, before = between(riverside, 7, 1), between(riverside, 14, 8)
    reply = (await desk.staff.say("How did the riverside shop do last week compared with the week before?"))[
        "reply"
    ]
    assert reply.startswith("Filters: from 28 December 2026 to 3 January 2027; Riverside.")
    assert (
        f"were {negative(week)} of {len(week)} " in reply
        and f"against {negative(before)} of {len(before)} " in reply
    )

    week = between(downtown, 7, 1)
    assert (
        f"{len(week)} pieces of feedback at Downtown"
        in (await desk.staff.say("and at the other shop?"))["reply"]
    )
    reply = (await desk.staff.say("only the negative ones"))["reply"]
    assert "Downtown; negative only." in reply and f"{negative(week)} of {len(week)} entries" in reply
    reply = (await desk.staff.say("show me them"))["reply"]
    assert all((row["feedback"] in reply) == (row["sentiment"] == "negative") for row in week)

    reply = (await desk.staff.say("Which shop is doing better?"))["reply"]
    for name, rows in (("Riverside", between(riverside, 27, 0)), ("Downtown", between(downtown, 27, 0))):
        assert f"- {name}: {negative(rows)} of {len(rows)} " in reply
    assert (
        "Downtown and Riverside" in (await desk.staff.say("How did the airport shop do last week?"))["reply"]
    )


async def test_locations_are_ranked_by_all_their_entries(desk):
    # Downtown has the angriest complaint, and Riverside the lower average.
    await replace_feedback(desk, [(1, rating, "") for rating in (1, 5, 5, 5, 2, 2, 4)])
    newest = [row["id"] for row in await desk.rows("feedback")][4:]
    moving = feedback.update().where(feedback.c.id.in_(newest)).values(location="riverside")
    await desk.database.write(lambda connection: connection.execute(moving))
    for question, verdict in [
        ("Which location has the worst rating?", "Lowest average rating: Riverside, with 2.67."),
        ("and the best?", "Highest average rating: Downtown, with 4."),
        ("Which location has the most unhappy customers?", "Most complaints: Riverside, with 2 of 3"),
        ("What is the lowest-rated branch?", "Lowest average rating: Riverside"),
        ("Which location has the worst service?", "topic service"),
        ("Where are customers least satisfied?", "Lowest average rating: Riverside"),
        ("哪家店服务最差", "话题"),
        ("哪家店评分最差？", "平均评分最低的是河畔店，为 2.67。"),
        ("评分最高的门店是哪家", "平均评分最高的是市中心店"),
        ("哪家店差评最少", "差评最少的是市中心店"),
    ]:
        assert verdict in (await desk.staff.say(question))["reply"], question


async def test_the_sample_has_a_trend_themes_and_an_unlisted_complaint(desk):
    assert "getting worse" in (await desk.staff.say("What's the overall feedback trend?"))["reply"]
    turn = await desk.staff.say("analyze")
    for section in (
        "Urgent areas:\n- Waiting time",
        "no topic names:\n- Wifi",
        "What to keep:\n- Food",
        "Recommendations:",
    ):
        assert section in turn["reply"]
    figures, stored = (
        turn["tool_calls"][0]["result"],
        {row["id"]: row["feedback"] for row in await desk.rows("feedback")},
    )
    assert len(figures["recurring"]) == 1
    for theme in figures["themes"]:
        quotes = theme["complaints"] + theme["praise"]
        assert quotes and all(each["text"] == stored[each["feedback_id"]] for each in quotes)
    assert "话题为等待时间" in (await desk.staff.say("顾客对排队有什么看法"))["reply"]
    reply = (await desk.staff.say("本月差评主要是什么问题"))["reply"]
    assert "1月1日至1月4日；所有门店；只看差评" in reply and "等待时间" in reply


async def test_old_imported_feedback_is_grouped_and_searched_across_languages(desk):
    aside = "We came on a rainy day with my parents, who were visiting for the holidays. " * 3
    parking = [
        (1, "Parking is a nightmare"),
        (2, f"{aside}It took us ages to find a parking space."),
        (4, "Lovely cake, but parking is impossible"),
        (2, "停车太难了"),
        (2, "Parking is a nightmare"),
    ]
    others = [
        (1, "Never coming back"),
        (1, "Never coming back"),
        (1, "Never coming back"),
        (2, "The clock is wrong"),
    ]
    others += [(2, "The soup was cold", "food")] * 4 + [
        (5, "A great team", "service"),
        (5, "Lovely tea", "food"),
        (3, ""),
    ]
    await replace_feedback(desk, [(200, *each) for each in parking + others])

    turn = await desk.staff.say("analyze")
    (group,) = turn["tool_calls"][-1]["result"]["recurring"]
    assert (group["label"], group["count"]) == ("parking", 5) and "16 people gave 16 pieces" in turn["reply"]
    reply = (await desk.staff.say("What do people say about parking?"))["reply"]
    assert "5 of 16 entries" in reply and "0 positive, 0 neutral and 5 negative" in reply
    figures = await tool(desk, "summarize_feedback", about="parking space", all_time=True)
    assert "…It took us ages to find a parking space." in [each["text"] for each in figures["complaints"]]
    assert "Lovely tea" in str(
        found := await tool(desk, "search_feedback", about="tea")
    ) and "team" not in str(found)
    assert "by their meaning" not in reply
    reply = (await desk.staff.say("feedback before last month, apart from the soup"))["reply"]
    assert "16 people gave 16 pieces" in reply and "cannot filter or split by “apart from the soup”" in reply
    assert "0 entries" in (await desk.staff.say("what do people say about dinosaurs"))["reply"]


async def test_a_series_and_a_search_count_the_same_rows_by_the_businesss_days(open_desk):
    desk = await open_desk(timezone="America/Los_Angeles")
    # At 08:30 UTC it is 00:30 there, so an hour earlier is the day before.
    await replace_feedback(
        desk, [(0, 5, "100% good"), (1 / 24, 1, "Slow", "waiting"), *[(3, 2, "a_b", "waiting")] * 4]
    )
    points = (await tool(desk, "feedback_over_time", first_day="2027-01-01"))["points"]
    assert [each["count"] for each in points] == [4, 0, 1, 1] and points[0]["average_rating"] == 2
    for step, counts in (("week", [5, 0]), ("month", [0, 5])):
        series = await tool(desk, "feedback_over_time", first_day="2026-12-30", step=step, topic="waiting")
        assert [each["negative"] for each in series["points"]] == counts

    seen, after = [], None
    for _ in range(3):
        page = await tool(desk, "search_feedback", topic="waiting", max_rating=2, limit=2, after=after)
        seen, after = seen + [each["feedback_id"] for each in page["items"]], page["next"]
    assert page["count"] == len(set(seen)) == len(seen) == 5 and after is None
    for filters, count in (
        ({"text": "%"}, 1),
        ({"text": "SLOW"}, 1),
        ({"text": "_"}, 4),
        ({"about": "(*\\"}, 0),
    ):
        assert (await tool(desk, "search_feedback", **filters))["count"] == count

    for name, args, cause in (
        ("summarize_feedback", {"topic": "wifi"}, "Use `about`"),
        ("summarize_feedback", {"location": "moon"}, "downtown, riverside"),
        ("summarize_feedback", {"min_rating": 4, "max_rating": 2}, "above max_rating"),
        (
            "summarize_feedback",
            {"against_first_day": "2026-02-02", "against_last_day": "2026-02-01"},
            "is after",
        ),
        ("feedback_over_time", {"first_day": "2020-01-01"}, "a longer step"),
        ("search_feedback", {"after": "2027-13-45_1"}, "`next`"),
    ):
        refused = await desk.staff.post(f"/tools/feedback/{name}", **args)
        assert refused.status_code == 422 and cause in refused.json()["detail"]


async def test_a_models_filters_are_used_and_the_figures_are_the_desks(open_desk, model):
    desk = await open_desk(model=model)
    week = {"first": "2026-12-28", "last": "2027-01-03"}
    model.then(reading(request("analyze_feedback", period=week, location="Riverside", only="negative")))
    reply = (await desk.staff.say("How bad was it by the water in the week just gone?"))["reply"]
    assert "3 January 2027; Riverside; negative only." in reply
    model.then(reading(request("analyze_feedback", subject="wifi")))
    assert "about “wifi”." in (await desk.staff.say("Our wifi: a sore point with guests?"))["reply"]
