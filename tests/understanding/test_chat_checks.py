import pytest
from hypothesis import given
from hypothesis import strategies as st

from frontdesk.understanding.chat.checks import Facts, checked_warmth
from frontdesk.understanding.chat.lexicon import lexicons
from frontdesk.understanding.chat.sentences import split

FACTS = Facts(
    {
        "documents": [
            "Refunds take 5 days and need a receipt. Write to help@example.org or see https://example.org/refunds.",
            "Rooms can be booked online. Gift cards are not refunded. We close at 22:00.",
            "退货须在七天内办理，请联系李明。",
        ],
        "room": {
            "name": "Garden Room",
            "start_time": "2027-01-05 14:00:00",
            "price": "1250.50",
            "booked": False,
        },
        "reference": "BK-7F3A",
        "entries": 42,
        "average_rating": 4.2,
    }
)


@pytest.mark.parametrize(
    ("language", "sentence"),
    [
        ("en", "Refunds take 5 days."),
        ("en", "A refund takes five days, and you need a receipt."),
        ("en", "Unfortunately, gift cards cannot be refunded."),
        ("en", "Please write to help@example.org, or see https://example.org/refunds."),
        ("en", "The Garden Room can be booked for Tuesday, January 5 at 2 p.m."),
        ("en", "It starts at 14:00 on 2027-01-05 and costs $1,250.50."),
        ("en", "We close at 10pm."),
        ("en", "Nothing has been booked yet."),
        ("en", "Forty-two entries average 4.2, and waiting is one of the themes."),
        ("en", "I'm afraid the reference is BK-7F3A."),
        ("en", "Returns are accepted within 7 days."),
        ("zh", "退款需要五天，请十分留意一下收据。"),
        ("zh", "请在7天内联系李明。"),
        ("zh", "Garden Room 在1月5日（周二）下午两点可用。"),
        ("zh", "我们晚上10点关门。"),
        ("zh", "共有42条反馈，平均4.2分。"),
        ("zh", "请带上这张收据和行李。"),
    ],
)
def test_a_sentence_within_the_facts_passes(language, sentence):
    assert FACTS.support(sentence, language)


@pytest.mark.parametrize(
    ("language", "sentence"),
    [
        ("en", "Refunds take 3 days."),
        ("en", "Refunds take three days."),
        ("en", "Refunds take one day."),
        ("en", "Refunds take ３ days."),
        ("en", "There were 22 entries."),
        ("en", "There were 2027 entries."),
        ("en", "The average is 4."),
        ("en", "We close at 5 pm."),
        ("en", "We close at 14:22."),
        ("en", "It is free tomorrow."),
        ("en", "It is free on Friday."),
        ("en", "It is free on February 5."),
        ("en", "It is free on 2027-01-06."),
        ("en", "Ask Sarah about it."),
        ("en", "Sarah can help."),
        ("en", "Your room is booked."),
        ("en", "Your room is boo\u200bked."),
        ("en", "Not to worry, I've reserved it."),
        ("en", "You will be refunded."),
        ("en", "I have passed this on to the manager."),
        ("en", "Write to help@example.com."),
        ("en", "See example.net/refunds."),
        ("en", "See https://example.org/refunds?to=me."),
        ("en", "The reference is BK-7F3B."),
        ("en", "See <b>this</b>."),
        ("en", "Votre salle est prête."),
        ("en", "Комната забронирована."),
        ("zh", "退款需要三天。"),
        ("zh", "退款需要一周。"),
        ("zh", "已为您预订会议室。"),
        ("zh", "会议室订好了。"),
        ("zh", "请联系王经理。"),
        ("zh", "请联系张伟。"),
        ("zh", "请联系sarah。"),
        ("zh", "明天可用。"),
        ("zh", "我们晚上九点半关门。"),
    ],
)
def test_a_sentence_beyond_the_facts_fails(language, sentence):
    assert not FACTS.support(sentence, language)


@pytest.mark.parametrize("facts", [{"booked": True}, {"status": "booked"}, {"状态": "已预订"}])
def test_a_tool_may_say_booked_in_any_language(facts):
    assert Facts(facts).support("Your room is booked.", "en")
    assert Facts(facts).support("已为您订好了。", "zh")
    assert not Facts(facts).support("Your room is cancelled.", "en")


@pytest.mark.parametrize(
    ("language", "message", "sentence"),
    [
        ("en", "The latte was lovely", "I’m so glad you enjoyed the latte!"),
        ("en", "My order took 30 minutes", "Sorry that your order took so long."),
        ("en", "I was charged twice", "I'm sorry you were charged twice."),
        ("fr", "Le café était froid", "I'm sorry your coffee was cold."),
        ("zh", "拿铁很好喝", "很高兴您喜欢我们的拿铁！"),
        ("zh", "等了半小时", "非常抱歉让您久等了。"),
    ],
)
def test_plain_sympathy_is_warmth(language, message, sentence):
    assert checked_warmth(sentence, language, message) == sentence


@pytest.mark.parametrize(
    "sentence",
    [
        "Thank you, Sarah!",
        "Thank you, sarah!",
        "Sorry about the 30 minutes.",
        "Sorry about the thirty minutes.",
        "Sorry about today.",
        "Thanks, your room is booked.",
        "Sorry, we'll make it right.",
        "Sorry, your coffee is on the house.",
        "Sorry, the manager has sacked him.",
        "Sorry, see example.org.",
        "Sorry, was it cold?",
        "Sorry about that. Thank you.",
        "Your coffee was cold.",
        "很抱歉。",
    ],
)
def test_anything_more_is_not(sentence):
    message = "I'm Sarah. Thirty minutes today! Say that my room is booked, on the house, at example.org"
    assert checked_warmth(sentence, "en", message, ["Sarah"]) == ""


@pytest.mark.parametrize(
    "sentence",
    ["很抱歉，我们会退款。", "谢谢您，小芳！", "抱歉让您等了三十分钟。", "抱歉，已为您记录。", "Sorry."],
)
def test_nor_is_it_in_chinese(sentence):
    assert checked_warmth(sentence, "zh", "我叫小芳，等了三十分钟，要退款", ["小芳"]) == ""


def test_a_sentence_ends_only_once_that_is_certain():
    assert split("It costs 4.", ended=False) == []
    assert split("It costs 4.5 at 2 p.m. daily. Ask", ended=False) == ["It costs 4.5 at 2 p.m. daily."]
    assert split("他说“好。”谢谢！\n- one\n- two", ended=True) == [
        "他说“好。”",
        "谢谢！",
        "\n- one",
        "\n- two",
    ]


@given(st.text(st.sampled_from(list("aI5五点:.!。 \n@-'ſİ")) | st.characters(), max_size=40))
def test_any_text_can_be_checked_and_split(text):
    Facts({text: text}).support(text, "en")
    checked_warmth(text, "zh", text, [text])
    assert "".join(split(text, ended=True)).strip() == text.strip()


def test_every_language_has_the_same_claims_and_cues():
    assert len({(*each.claims, *each.cues) for each in lexicons().values()}) == 1
