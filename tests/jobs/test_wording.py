import string

from frontdesk.jobs.built_in import built_in_jobs
from frontdesk.jobs.job import REPLIES


def facts(phrase):
    forms = phrase.values() if isinstance(phrase, dict) else [phrase]
    return {name for form in forms for _, name, _, _ in string.Formatter().parse(form) if name}


def test_every_reply_is_in_both_languages_and_needs_no_fact_that_the_english_lacks():
    english, chinese = REPLIES["en"], REPLIES["zh"]
    assert english.keys() == chinese.keys()
    for key in (each for each in english if not each.startswith("words.")):
        assert facts(chinese[key]) <= facts(english[key]) | {"count"}, key
    assert all(f"guesses.{intent}" in english for intent in built_in_jobs())


async def test_a_mixed_review_is_not_met_with_delight(desk):
    reply = (await desk.say("The cake was dry but the staff were lovely, 3/5"))["reply"]
    assert "saved your feedback" in reply and "lovely to hear" not in reply


async def test_after_a_list_a_pronoun_does_not_mean_an_earlier_customer(desk):
    await desk.staff.say("Show customer 1")
    await desk.staff.say("List five active customers")
    turn = await desk.staff.say("Disable her account")
    assert turn["approvals"] == [] and "Which customer" in turn["reply"]
