import pytest


@pytest.mark.parametrize(
    ("message", "name"),
    [
        ("Hi, I'm Sarah. I loved the new latte recipe! 5 stars!", "Sarah"),
        ("我叫小王，新出的拿铁很好喝，五星好评！", "小王"),
    ],
)
async def test_praise_is_stored_with_its_rating_and_thanked_by_name(desk, message, name):
    turn = await desk.say(message)
    [entry] = await desk.new_rows("feedback")
    assert (entry["customer_name"], entry["rating"], entry["sentiment"]) == (name, 5, "positive")
    assert await desk.rows("feedback_topics", feedback_id=entry["id"], topic="food")
    assert name in turn["reply"] and turn["approvals"] == []


async def test_a_complaint_gets_an_apology_and_no_invented_rating(desk):
    turn = await desk.say("The service was terrible today. My order took 30 minutes.")
    [entry] = await desk.new_rows("feedback")
    assert (entry["customer_name"], entry["rating"], entry["sentiment"]) == ("Anonymous", None, "negative")
    assert "sorry" in turn["reply"] and "They will see it" in turn["reply"]


async def test_news_is_only_of_ones_own_feedback(desk):
    await desk.say("The soup was cold")
    await desk.visitor().say("The music was far too loud")
    reply = (await desk.say("Any news on my feedback?"))["reply"]
    assert "soup" in reply and "received" in reply and "music" not in reply
    assert "no feedback or ticket" in (await desk.visitor().say("Any news on my feedback?"))["reply"]


async def test_announced_feedback_is_asked_for_and_a_late_rating_joins_it(desk):
    assert (await desk.say("I want to leave some feedback"))["status"] == "needs_input"
    await desk.say("The cake was delicious")
    await desk.say("4 stars")
    [entry] = await desk.new_rows("feedback")
    assert (entry["feedback"], entry["rating"]) == ("The cake was delicious", 4)


async def test_a_name_given_by_itself_is_no_request_to_sign_in(desk):
    await desk.say("The coffee was cold")
    turn = await desk.say("my name is Ann by the way")
    assert "Ann" in turn["reply"] and "sign" not in turn["reply"]


async def test_a_rating_can_be_corrected(desk):
    for first, correction in (
        ("The cake was fine, 3 stars", "actually make that 4"),
        ("蛋糕不错，5分", "改成4分吧"),
    ):
        person = desk.visitor()
        await person.say(first)
        await person.say(correction)
    assert [entry["rating"] for entry in await desk.new_rows("feedback")] == [4, 4]


async def test_second_thoughts_are_not_stored_as_the_feedback(desk):
    for words in ("um, on reflection forget it", "呃 那没事了", "The soup was cold, but never mind"):
        person = desk.visitor()
        await person.say("I want to leave some feedback")
        await person.say(words)
    assert [entry["feedback"][:8] for entry in await desk.new_rows("feedback")] == ["The soup"]


async def test_a_bare_number_straight_after_feedback_is_its_rating(desk):
    await desk.say("The music is too loud")
    await desk.say("2")
    assert [entry["rating"] for entry in await desk.new_rows("feedback")] == [2]


async def test_illness_is_answered_as_urgent(desk):
    assert "see a doctor" in (await desk.say("I was sick all night after the prawn salad"))["reply"]
    assert "doctor" not in (await desk.visitor().say("I'm sick of the slow service"))["reply"]


async def test_the_stars_that_were_picked_outweigh_any_in_the_words(desk):
    for opener, words in (
        ("I'd like to leave feedback", "Last year I gave you 5 stars (1 star)"),
        ("我想提个意见", "去年我给了5星（1星）"),
    ):
        await desk.say(opener)
        await desk.say(words)
    assert [each["rating"] for each in await desk.new_rows("feedback")] == [1, 1]


async def test_feedback_is_never_cut_in_the_middle_of_a_sentence(desk):
    said = [
        "I asked to speak to a manager and nobody came",
        "I wanted to book a room and the staff were rude",
    ]
    for words in said:
        await desk.visitor().say(words)
    assert [each["feedback"] for each in await desk.new_rows("feedback")] == said
