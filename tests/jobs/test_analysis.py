from datetime import timedelta

from tests.desk import MONDAY_MORNING


async def test_todays_count_comes_from_the_database(desk):
    assert "0 entries" in (await desk.staff.say("How many people gave feedback today?"))["reply"]
    await desk.say("The coffee was wonderful, 5 stars")
    await desk.visitor().say("The tables were filthy, 2 stars")
    reply = (await desk.staff.say("How many people gave feedback today?"))["reply"]
    assert "2 people gave 2 pieces" in reply and "1 positive" in reply and "3.5 out of 5" in reply
    assert "2 条反馈" in (await desk.staff.say("今天有多少人留了反馈？"))["reply"]


async def test_a_follow_up_changes_the_day_and_the_place(desk):
    yesterday = (MONDAY_MORNING - timedelta(days=1)).date()
    entries = [row for row in await desk.rows("feedback") if row["created_at"].date() == yesterday]
    await desk.staff.say("How many people gave feedback today?")
    assert f"gave {len(entries)} pieces" in (await desk.staff.say("and yesterday?"))["reply"]
    assert "at Riverside on 3 January" in (await desk.staff.say("only Riverside"))["reply"]


async def test_the_trend_is_set_against_the_period_before(desk):
    turn = await desk.staff.say("What's the overall feedback trend?")
    before = turn["tool_calls"][0]["result"]["previous"]["count"]
    assert "getting worse" in turn["reply"] and f"of {before} in the period before" in turn["reply"]


async def test_an_analysis_has_themes_urgent_areas_what_to_keep_and_recommendations(desk):
    reply = (await desk.staff.say("analyze"))["reply"]
    for section in ("Themes:", "Urgent areas:\n- Waiting time", "What to keep:\n- Food", "Recommendations:"):
        assert section in reply


async def test_only_staff_get_figures(desk):
    for person in (desk, desk.customer(1)):
        reply = (await person.say("What's the overall feedback trend?"))["reply"]
        assert "only staff" in reply and "%" not in reply
