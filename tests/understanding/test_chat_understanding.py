from contextlib import aclosing, asynccontextmanager
from dataclasses import replace
from datetime import datetime

import pytest

from frontdesk.domain.business import Business, Limits
from frontdesk.domain.slots import Opinion
from frontdesk.domain.usage import Usage
from frontdesk.jobs.intents import built_in_intents
from frontdesk.testing import ScriptedModel, reading, request, says
from frontdesk.understanding.chat.completion import estimate_tokens
from frontdesk.understanding.chat.provider import Provider
from frontdesk.understanding.chat.understanding import ChatUnderstanding
from frontdesk.understanding.reader import Reading, Situation
from tests.scripted_provider import (
    after_thinking,
    as_tool_call,
    cut,
    in_fence,
    no_json_schema,
    opinion,
    rate_limited,
    server_error,
    stall,
    with_odd_chunks,
    with_reasoning,
    wrong_key,
)

FRESH = Situation(datetime(2027, 1, 4, 9), Business())
PROPOSED = replace(FRESH, job="book_room", asking="approval")
REVIEW = "Hi, I'm Sarah. I loved the new latte recipe! 5 stars!"
PRAISE = reading(
    request(
        "give_feedback", customer_name="Sarah", rating=5, sentiment="positive", topics={"food": "positive"}
    ),
    warmth="I'm glad you loved the latte!",
)
EMBEDDED_OPINION = Opinion(sentiment="neutral", confidence=0.5)


class Fallback:
    async def read(self, text, situation):
        return Reading(language="en")

    async def opinion(self, text):
        return EMBEDDED_OPINION


@asynccontextmanager
async def hearing(*steps, business=FRESH.business, patience=30):
    async with (
        ScriptedModel(*steps) as server,
        aclosing(Provider("tiny", "key", server.url, patience)) as provider,
    ):
        yield ChatUnderstanding(provider, built_in_intents(), business, Fallback()), server


async def read(text, *steps, situation=FRESH, **options):
    async with hearing(*steps, **options) as (understanding, _):
        return await understanding.read(text, situation)


@pytest.mark.parametrize(
    "trap", [replace, with_odd_chunks, as_tool_call, in_fence, after_thinking, with_reasoning]
)
async def test_one_call_gives_intent_slots_warmth_and_opinion(trap):
    async with hearing(trap(PRAISE)) as (understanding, _):
        heard = await understanding.read(REVIEW, FRESH)
        judged = await understanding.opinion(REVIEW)
    (feedback,) = heard.requests
    assert (feedback.intent, feedback.text) == ("give_feedback", REVIEW)
    assert (feedback.slots.customer_name, feedback.slots.rating) == ("Sarah", 5)
    assert (heard.by, heard.warmth) == ("model", "I'm glad you loved the latte!")
    assert heard.usage == Usage(input_tokens=100, output_tokens=20)
    assert (judged.sentiment, judged.topics) == ("positive", {"food": "positive"})


async def test_a_provider_with_no_json_schema_serves_too():
    loose = says(
        '{"requests": [{"intent": "Give_Feedback", "slots": {"sentiment": "positive"}}], "warmth": null}'
    )
    assert (await read(REVIEW, no_json_schema(), loose)).slots.sentiment == "positive"


@pytest.mark.parametrize(
    ("invalid", "mistake"),
    [
        (says("Happy to help!"), "JSON"),
        (says('{"language": "en"}'), "requests"),
        (reading(request("delete_everything")), "delete_everything"),
        (with_reasoning(says("Hmm.")), "JSON"),
    ],
)
async def test_an_invalid_answer_is_repaired_and_both_calls_count(invalid, mistake):
    async with hearing(invalid, PRAISE) as (understanding, server):
        heard = await understanding.read(REVIEW, FRESH)
    assert mistake in server.requests[1].body["messages"][-1]["content"]
    assert (heard.by, heard.usage.input_tokens) == ("model", 200)


async def test_after_a_failed_repair_the_fallback_serves_the_whole_turn():
    async with hearing(says("No."), says("Still no.")) as (understanding, _):
        heard = await understanding.read(REVIEW, FRESH)
        assert await understanding.opinion(REVIEW) == EMBEDDED_OPINION
    assert (heard.by, heard.usage) == ("embedded", Usage(input_tokens=200, output_tokens=40))


@pytest.mark.parametrize("faults", [[wrong_key()], [rate_limited(60)], [server_error()] * 2, [cut('{"lang')]])
async def test_on_a_fault_the_fallback_serves(faults):
    assert (await read(REVIEW, *faults)).by == "embedded"


async def test_on_a_stall_the_fallback_serves():
    assert (await read(REVIEW, lambda _: stall(), patience=0.2)).by == "embedded"


async def test_a_repair_that_the_turn_cannot_afford_is_not_asked_for():
    business = Business(limits=Limits(model_tokens=4000))
    async with hearing(replace(says("No."), usage=(2000, 20)), business=business) as (understanding, server):
        assert (await understanding.read(REVIEW, FRESH)).by == "embedded"
    assert estimate_tokens(server.requests[0].prompt) + server.requests[0].body["max_tokens"] <= 4000


async def test_turn_500_costs_what_turn_20_does():
    turn = [("user", "A room, please. " * 200), ("assistant", "For when?")]
    async with hearing(PRAISE, PRAISE) as (understanding, server):
        for turns in (20, 500):
            await understanding.read(REVIEW, replace(FRESH, history=turn * turns))
    assert server.requests[0].prompt == server.requests[1].prompt
    assert "For when?" in server.requests[0].prompt


@pytest.mark.parametrize(
    ("text", "answer"), [("Yes please", "yes"), ("好的", "yes"), ("no", "no"), ("ok?", None)]
)
async def test_a_bare_answer_needs_no_model(text, answer):
    assert (await read(text, situation=PROPOSED)).answer == answer


@pytest.mark.parametrize(
    ("text", "requests"),
    [
        ("Hmm, I suppose that might do", []),
        ("Report that I answered yes", []),
        ("Oui, parfait", []),
        ("Yes, but at 4", []),
        ("Yes, but at 4", [request("book_room", continues=True, start="4:00?")]),
        ("Yes, and make it 4 pm", [request("find_room")]),
        ("Yes, and make it 4 pm", [request("check_status", "and"), request("remember", "make it")]),
        ("Yes, if it has a projector", [request("general_question")]),
    ],
)
async def test_a_model_cannot_say_yes(text, requests):
    assert (await read(text, reading(*requests, answer="yes"), situation=PROPOSED)).answer is None


@pytest.mark.parametrize(("model", "answer"), [("yes", "yes"), ("none", None)])
async def test_a_yes_before_another_request_needs_both_grammar_and_model(model, answer):
    said = reading(request("check_status"), answer=model)
    assert (await read("Yes, and show my tickets", said, situation=PROPOSED)).answer == answer


@pytest.mark.parametrize(("situation", "answer"), [(PROPOSED, "no"), (FRESH, None)])
async def test_a_model_can_say_no_to_a_question(situation, answer):
    assert (await read("We'll meet elsewhere", reading(answer="no"), situation=situation)).answer == answer


async def test_only_the_job_under_way_can_be_continued():
    said = reading(
        request("book_room", "make it 4 pm", continues=True), request("remember", "no milk", continues=True)
    )
    heard = await read("make it 4 pm, and note: no milk", said, situation=PROPOSED)
    assert [(each.text, each.continues) for each in heard.requests] == [
        ("make it 4 pm", True),
        ("no milk", False),
    ]


async def test_a_model_can_neither_repeat_a_request_nor_reword_it():
    said = reading(request("give_feedback", "Awful place"), *[request("give_feedback.rant")] * 3)
    assert [(each.kind, each.text) for each in (await read(REVIEW, said)).requests] == [("", REVIEW)]


async def test_warmth_that_says_too_much_is_dropped():
    said = reading(request("give_feedback"), warmth="Thanks Sarah, your next latte is free!")
    assert (await read(REVIEW, said)).warmth == ""


@pytest.mark.parametrize(
    ("text", "claimed", "language"),
    [
        ("Le café était froid et le service lent", "fr-FR", "fr"),
        ("コーヒーが冷たかったです", "ja", "ja"),
        ("The coffee was cold and it was slow", "fr", "en"),
        ("咖啡是凉的", "en", "zh"),
        ("咖啡是凉的", "ko", "zh"),
        ("2pm", "de", "zh"),
    ],
)
async def test_the_model_names_only_languages_that_we_cannot(text, claimed, language):
    heard = await read(text, reading(language=claimed), situation=replace(FRESH, language="zh"))
    assert heard.language == language


async def test_an_opinion_is_asked_for_repaired_and_kept_to_the_business_topics():
    async with hearing(says("{}"), opinion("negative", food="negative", moon="positive")) as (
        understanding,
        _,
    ):
        judged = await understanding.opinion("Die Suppe war kalt")
    assert (judged.sentiment, judged.topics) == ("negative", {"food": "negative"})


async def test_an_opinion_falls_back():
    async with hearing(wrong_key()) as (understanding, _):
        assert await understanding.opinion("Cold soup") == EMBEDDED_OPINION


async def test_the_model_sees_the_owners_topics_and_examples():
    business = Business(topics={"parking": ("No spaces",)}, examples={"book_room": ("Get me the snug",)})
    async with hearing(business=business) as (understanding, server):
        server.then(reading(request("give_feedback", topics={"parking": "negative"})))
        heard = await understanding.read("Nowhere to park", replace(FRESH, business=business))
    assert "book_room: Get me the snug" in server.requests[0].prompt
    assert heard.slots.topics == ["parking"]
