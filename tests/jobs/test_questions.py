from frontdesk.mcp_servers.docs import library
from frontdesk.testing import ScriptedModel, reading, request, says

NOTHING_SET = 'name = "Bare"'
BEES = "# Our bees\n\nA honey bee flies up to five kilometres from its hive."


def files(turn):
    return [source["file"] for source in turn["sources"]]


async def test_an_answer_cites_its_file_in_the_persons_language(desk):
    turn = await desk.say("退货怎么处理")
    assert (turn["status"], files(turn)) == ("done", ["refunds.zh.md"])
    assert turn["reply"].startswith("退款流程：请在购买后30天内") and turn["reply"].endswith(
        "（来源：refunds.zh.md）"
    )

    turn = await desk.say("What is the wifi password?")
    assert "printed on your receipt" in turn["reply"] and turn["reply"].endswith("(Source: visiting.md)")
    assert await desk.rows("unanswered_questions") == []


async def test_when_the_documents_do_not_say_the_question_is_kept_and_a_person_offered(desk):
    turn = await desk.say("Do you offer franchises?")
    assert "don't know" in turn["reply"] and (turn["sources"], turn["approvals"]) == ([], [])
    assert [row["question"] for row in await desk.rows("unanswered_questions")] == [
        "Do you offer franchises?"
    ]

    await desk.say("yes")
    assert [row["issue_description"] for row in await desk.new_rows("tickets")] == [
        "Do you offer franchises?"
    ]

    (desk.folder.docs / "more.txt").write_text("Do you offer franchises?\nNot yet.")
    turn = await desk.say("Do you offer franchises?")
    assert turn["reply"] == "Do you offer franchises? Not yet. (Source: more.txt)"


async def test_the_owner_may_switch_off_keeping_questions(open_desk):
    desk = await open_desk('[policies.docs]\nkeep_question = "never"')
    assert "don't know" in (await desk.say("Do you offer franchises?"))["reply"]
    assert await desk.rows("unanswered_questions") == []


async def test_a_search_that_fails_is_not_taken_for_no_answer(open_desk):
    desk = await open_desk('[policies.docs]\nsearch_docs = "never"')
    assert "can't look that up" in (await desk.say("Do you have wifi?"))["reply"]
    assert "can't help with that" in (await desk.say("Who won the match?"))["reply"]
    assert await desk.rows("unanswered_questions") == []


async def test_the_desk_does_not_say_no_while_it_is_still_reading(desk, monkeypatch):
    async def no_wait(self):
        pass

    monkeypatch.setattr(library.Library, "_wait_for_reading", no_wait)
    assert "still reading" in (await desk.say("Do you offer franchises?"))["reply"]
    assert await desk.rows("unanswered_questions") == []


async def test_hours_and_addresses_come_from_the_settings(desk):
    (desk.folder.docs / "old.md").write_text("We open at 11:00. Our address is 9 Old Road.")
    for question, fact in (("When do you open?", "08:00"), ("What is your address?", "12 Example Street")):
        turn = await desk.say(question)
        assert fact in turn["reply"] and turn["tool_calls"] == []


async def test_an_address_that_the_settings_lack_comes_from_the_documents(open_desk):
    desk = await open_desk(NOTHING_SET, own=True)
    (desk.folder.docs / "contact.md").write_text("Our address is 9 Old Road.")
    assert "9 Old Road" in (await desk.say("What is your address?"))["reply"]


async def test_only_staff_are_answered_from_staff_documents(desk):
    question = "What is the limit for a goodwill voucher?"
    assert "$15" not in str(await desk.say(question))
    assert files(await desk.staff.say(question)) == ["staff/handbook.md"]


async def test_an_off_topic_message_is_answered_only_if_the_documents_clearly_do(desk):
    (desk.folder.docs / "bees.md").write_text(BEES)
    turn = await desk.say("How far can a honey bee fly from its hive?")
    assert (turn["intents"], files(turn)) == (["out_of_scope"], ["bees.md"])

    turn = await desk.say("Who won the match?")
    assert "can't help with that" in turn["reply"] and turn["sources"] == []
    assert await desk.rows("unanswered_questions") == []


async def test_a_question_that_states_an_allergy_is_answered_and_not_only_noted(desk):
    for question, file in (
        ("I have a nut allergy, what can I eat?", "allergens.md"),
        ("我对花生过敏，能吃什么", "allergens.zh.md"),
    ):
        assert files(await desk.visitor().say(question)) == [file]


async def test_allergies_get_the_whole_passage_and_a_person_whoever_words_the_answer(open_desk):
    async with ScriptedModel() as model:
        desk = await open_desk(model=model)
        filler = "Our bakers start early, and take pride in every tray that they make. " * 8
        passage = f"The flapjack has no lupin. {filler}Its oven is shared."
        (desk.folder.docs / "bakes.md").write_text(passage)
        model.then(reading(request("docs__search_docs", query="lupin flapjack")), says("None. [[bakes.md]]"))
        turn = await desk.say("Is there lupin in the flapjack?")
        assert passage in turn["reply"] and "check with a person" in turn["reply"]

        # The question names no allergen, but the passage is about them.
        model.then(reading(request("general_question")))
        turn = await desk.say("What is in the satay wrap?")
        assert turn["sources"][0]["text"] in turn["reply"] and "check with a person" in turn["reply"]
