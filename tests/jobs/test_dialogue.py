import pytest

from tests.jobs.test_booking import TWO_PLACES

AT_THREE = "Book a room tomorrow from 3 to 4"


async def test_two_requests_in_one_message_are_both_served(desk):
    turn = await desk.customer(2).say("Update my e-mail to bob@example.org and show my tickets")
    assert "API rate limits" in turn["reply"]
    assert turn["approvals"][0]["args"]["updates"] == {"email": "bob@example.org"}


@pytest.mark.parametrize(
    "correction", ["make it 4 instead", "Yes, but at 4", "好的，不过改成4点", "yes, an hour later"]
)
async def test_a_correction_replaces_the_approval_and_approves_nothing(desk, correction):
    first = await desk.say(AT_THREE)
    second = await desk.say(correction)
    assert len(second["approvals"]) == 1 and await desk.bookings() == []
    assert (await desk.decide(first, "approve")).status_code == 409
    await desk.say("yes")
    assert await desk.bookings() == ["room-1 01-05 16:00-17:00"]


async def test_a_yes_with_a_doubt_or_a_condition_books_nothing_and_says_so(desk):
    await desk.say(AT_THREE)
    assert "Nothing is changed or confirmed yet" in (await desk.say("ok?"))["reply"]
    for reply in (
        "yes, if it has a projector",
        "yes but a bigger one",
        "好的，我再想想",
        "ok, how much is it?",
    ):
        assert (await desk.say(reply))["approvals"]
    assert await desk.bookings() == []


async def test_a_side_question_is_answered_and_the_job_goes_on(desk):
    await desk.say("I need a room")
    reply = (await desk.say("how much is it?"))["reply"]
    assert "$18 an hour" in reply and reply.endswith("For which day and time would you like the room?")
    await desk.say("tomorrow from 3 to 4")
    assert "Example Street" in (await desk.say("What is your address?"))["reply"]
    await desk.say("yes")
    assert await desk.bookings() == ["room-1 01-05 15:00-16:00"]


async def test_a_question_that_is_ignored_is_set_aside_aloud(desk):
    await desk.say("I need a room")
    replies = [(await desk.say("What are your opening hours?"))["reply"] for _ in range(4)]
    assert ["Back to your" in each for each in replies] == [True, True, False, False]
    assert ["aside" in each for each in replies] == [False, False, True, False]


async def test_words_that_are_not_understood_leave_the_question_open(open_desk):
    desk = await open_desk(TWO_PLACES, own=True)
    await desk.say("Book The Loft tomorrow from 3 to 4")
    assert "your name" in (await desk.say("why do you ask for my details?"))["reply"]
    assert "I need this" in (await desk.say("I don't know yet"))["reply"]
    await desk.approve(await desk.say("Ann Lee, ann@example.org"))
    assert await desk.bookings() == ["loft 01-05 15:00-16:00"]


async def test_never_mind_drops_the_job(desk):
    for words in ("never mind", "算了", "my boss said no, forget it", "会议不开了，不订了"):
        person = desk.visitor()
        await person.say(AT_THREE)
        assert (await person.say(words))["approvals"] == []
        await person.say("yes")
    assert await desk.bookings() == []


async def test_it_and_that_one_mean_what_was_last_spoken_of(desk):
    assert "Room 1" not in (await desk.say("Is Room 2 free tomorrow from 3 to 4?"))["reply"]
    await desk.approve(await desk.say("book that one"))
    assert await desk.bookings() == ["room-2 01-05 15:00-16:00"]
    assert "Room 2 is taken" in (await desk.visitor().say("Is Room 2 free tomorrow at 3?"))["reply"]
    await desk.approve(await desk.say("just ditch it"))
    assert await desk.bookings() == []


async def test_typos_full_width_characters_and_mixed_languages_are_heard(desk):
    for message in (
        "plese resreve a meeting room tomorow 3pm-4pm",
        "订明天１５：００到１６：００的会议室",
        "帮我book一个meeting room，明天3pm到4pm",
    ):
        [approval] = (await desk.visitor().say(message))["approvals"]
        assert approval["args"]["start_time"] == "2027-01-05 15:00:00"


async def test_a_yes_picks_neither_guess_and_visitors_are_offered_no_work_of_staffs(desk):
    guesses = (await desk.say("tomorrow from 3 to 4"))["reply"]
    assert (await desk.say("yes"))["reply"] == guesses
    assert (await desk.say("1"))["status"] == "needs_approval"
    reply = (await desk.visitor().say("difference between the small and the large"))["reply"]
    assert "figures" not in reply and "list customers" not in reply


async def test_a_short_complaint_after_two_guesses_is_stored_in_its_own_words(desk, monkeypatch):
    async def nothing(*_):
        return []

    with monkeypatch.context() as unsure:
        unsure.setattr("frontdesk.understanding.embedded.choose", nothing)
        assert "leave feedback" in (await desk.say("Not a great visit"))["reply"]
    await desk.say("The soup was cold")
    assert [each["feedback"] for each in await desk.new_rows("feedback")] == ["The soup was cold"]
