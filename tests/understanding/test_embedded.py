import asyncio
from collections.abc import Awaitable, Callable
from datetime import datetime

import pytest

from evals.intents import score
from frontdesk.domain.business import Business, Room
from frontdesk.jobs.built_in import built_in_jobs
from frontdesk.understanding.details import Details
from frontdesk.understanding.embedded import EmbeddedUnderstanding
from frontdesk.understanding.encoder import Encoder
from frontdesk.understanding.reader import Intent, Reading, Situation

Hear = Callable[..., Awaitable[Reading]]

CAFE = Business(rooms=tuple(Room(id=f"room-{n}", name=f"Room {n}", seats=4 * n) for n in (1, 2, 3)))
NOW = datetime(2027, 1, 4, 10)


@pytest.fixture(scope="module")
def understanding() -> EmbeddedUnderstanding:
    return EmbeddedUnderstanding(Encoder(), built_in_jobs(), CAFE)


@pytest.fixture
def hear(understanding: EmbeddedUnderstanding) -> Hear:
    jobs = built_in_jobs() | {"catering": Intent(name="catering", description="")}
    return lambda text, job=None, asking=None: understanding.read(
        text, Situation(NOW, CAFE, job=job, asking=asking, intents=jobs)
    )


def meaning(reading: Reading) -> str:
    requests = [f"{each.intent}+" if each.do == "set" else each.intent for each in reading.starts]
    return " ".join([reading.answer, *requests] if reading.answer else requests)


async def test_messages_that_arrive_together_share_one_load(hear: Hear) -> None:
    readings = await asyncio.gather(*(hear("I need a room") for _ in range(4)))
    assert {meaning(reading) for reading in readings} == {"book_room"}


async def test_feedback_comes_with_its_name_rating_and_sentiment(hear: Hear) -> None:
    [request] = (await hear("Hi, I'm Sarah. I loved the new latte recipe! 5 stars!")).starts
    slots = Details(**request.slots)
    assert request.intent == "give_feedback"
    assert (slots.customer_name, slots.rating, slots.sentiment) == ("Sarah", 5, "positive")
    assert slots.topic_sentiments


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("I need help with billing, customer ID 2", "support_request"),
        ("I was charged twice, I need this fixed immediately", "support_request"),
        ("Hello! Can I book a room for Friday? Thanks", "book_room"),
        ("ｂｏｏｋ ａ ｒｏｏｍ", "book_room"),
        ("cancell my resevation", "cancel_booking"),
        ("帮我cancel明天的meeting room", "cancel_booking"),
        ("The tea was fine, but the table was dirty and nobody came.", "give_feedback"),
        ("Find a free room at 3 and book it", "book_room"),
        ("Remind me to call Ann and check the order", "manage_tasks"),
        ("update my e-mail and show my tickets", "update_customer customer_lookup"),
        ("更新我的邮箱，然后看看我的工单", "update_customer customer_lookup"),
        ("When do you open and where are you?", "general_question general_question"),
        ("Add a task: cancel the booking for Friday", "manage_tasks"),
        ("I booked a room and it was great", "give_feedback"),
        ("Book room 1 tomorrow 3-4pm and tell me the wifi password", "book_room general_question"),
        ("Do you have tea and coffee?", "general_question"),
        ("Is Room 2 free at 4? If so, book it", "book_room"),
        ("订明天9点的会议室，再订一间周五2点的", "book_room book_room"),
    ],
)
async def test_a_message_holds_its_requests_in_order(hear: Hear, text: str, expected: str) -> None:
    assert meaning(await hear(text)) == expected


async def test_each_request_has_its_own_words_and_they_share_a_customer(hear: Hear) -> None:
    show, disable = (await hear("Show customer 5 and disable his account")).starts
    assert (show.text, disable.text) == ("Show customer 5", "disable his account")
    assert show.slots["customer_id"] == disable.slots["customer_id"] == 5


@pytest.mark.parametrize(
    ("asking", "text", "expected"),
    [
        ("start", "tomorrow at 2", "book_room+"),
        ("start", "Are you open tomorrow at 9?", "general_question"),
        ("start", "never mind, what are your hours?", "never_mind general_question"),
        ("start", "tomorrow at 2, and do you have parking?", "book_room+ general_question"),
        ("end", "for an hour", "book_room+"),
        ("contact", "Sarah", "book_room+"),
        ("contact", "My e-mail is sarah@example.com", "book_room+"),
        ("approval", "yes, but at 4", "book_room+"),
        ("approval", "好的，改成4点", "book_room+"),
        ("approval", "Room 2 instead", "book_room+"),
        ("approval", "ok?", "book_room+"),
        ("approval", "that's too expensive", "book_room+"),
        ("approval", "no, I don't like it", "no"),
        ("approval", "Book a room on Friday from 3 to 4", "book_room"),
        ("approval", "Which rooms are free on Friday at 3?", "find_room"),
        ("approval", "By the way, the coffee was lovely", "give_feedback"),
        ("approval", "yes, and show my tickets", "yes customer_lookup"),
        (None, "make it 3 instead", "book_room+"),
        (None, "Cancel it", "cancel_booking"),
        (None, "ok, thanks", "small_talk"),
    ],
)
async def test_a_message_during_a_booking(hear: Hear, asking: str | None, text: str, expected: str) -> None:
    assert meaning(await hear(text, "book_room", asking)) == expected


@pytest.mark.parametrize(
    "text",
    [
        *("yes, and make it two hours", "ok, how much is it?", "yes, but first show my tickets"),
        *("yes, and cancel it", "yes, and a projector", "sure, if it has wifi", "ok, let me think"),
        *("好的，不过先看看我的工单", "可以，再加半小时", "好，我考虑一下"),
    ],
)
async def test_a_yes_with_strings_attached_approves_nothing(hear: Hear, text: str) -> None:
    assert (await hear(text, "book_room", "approval")).answer != "yes"


async def test_a_correction_just_after_a_booking_is_a_move(hear: Hear) -> None:
    [request] = (await hear("改成4点", "book_room")).starts
    assert (request.intent, request.do) == ("book_room", "set")


async def test_a_custom_jobs_question_takes_details_and_lets_another_request_by(hear: Hear) -> None:
    for answer in ("June 3, 40 guests", "mistake", "too expensive", "买错了"):
        assert meaning(await hear(answer, "catering", "text")) == "catering+"
    assert meaning(await hear("what's the status of my tickets", "catering", "text")) != "catering+"


async def test_the_words_asked_for_are_kept_whole(hear: Hear) -> None:
    [request] = (await hear("OK, but a bit slow", "give_feedback", "text")).starts
    assert (request.text, request.do) == ("OK, but a bit slow", "set")


async def test_a_rating_alone_belongs_to_the_feedback_before_it(hear: Hear) -> None:
    assert meaning(await hear("4 stars", "give_feedback")) == "give_feedback+"
    assert meaning(await hear("The soup was cold", "give_feedback")) == "give_feedback"


async def test_a_room_is_known_by_the_owners_name_for_it() -> None:
    business = Business(rooms=(Room(id="maple", name="Maple", names={"zh": "枫叶"}, seats=6),))
    understanding = EmbeddedUnderstanding(Encoder(), built_in_jobs(), business)
    for text in ("Is Maple free at 3?", "枫叶明天有空吗"):
        assert meaning(await understanding.read(text, Situation(NOW, business))) == "find_room"


async def test_a_time_alone_starts_nothing_and_gets_two_guesses(hear: Hear) -> None:
    reading = await hear("tomorrow at 2")
    [asked] = reading.commands
    assert [guess.intent for guess in asked.options] == ["book_room", "find_room"]
    assert asked.options[0].slots["when"]


@pytest.mark.parametrize(("text", "choice"), [("the first", 1), ("2", 2), ("第二个", 2)])
async def test_a_pick_between_two_guesses_is_no_request(hear: Hear, text: str, choice: int) -> None:
    reading = await hear(text, None, "choice")
    assert (reading.details.choice, reading.commands) == (choice, [])


@pytest.mark.parametrize("text", ["", " ", "???", "...", "\x00", "\ud83d", "and", ", and , but"])
async def test_noise_starts_no_write(hear: Hear, text: str) -> None:
    assert not any(built_in_jobs()[request.intent].writes for request in (await hear(text)).starts)


async def test_the_projects_own_cases_meet_their_targets(understanding: EmbeddedUnderstanding) -> None:
    scores = await score(understanding, None, split="tune", sample=None)
    assert [each for each in scores if not each.met] == []
