import pytest

from frontdesk.understanding.chat.evidence import Evidence

FACTS = [
    'A hot desk is S$350 a month, lockers 25. {"price_per_hour":90.0,"hours":"08:00-20:00","ticket_id":6}',
    "Tours run at 11 and 3pm. Write to hello@loft.example or call +65 6123 4567. See https://loft.example/plans.",
    'Password: loft2026. {"booking_id":"BK-7F3A","status":"confirmed","start_time":"2027-01-05 14:30:00"}',
]
SAID = ["Can I come at 4? Is it $5? See www.cheap.example. I'm on 9777 1234"]


@pytest.mark.parametrize(
    "text",
    [
        "It has 3 items, and **bold** ones too:\n1. the first\n2. the 2nd",
        "A hot desk is **S$350**, with 24/7 access.",
        "流动工位每月350新元，下午3点可以参观。",
        "At S$90 an hour, 2 hours is S$180, and 90 minutes S$135.",
        "每小时S$90，2小时共S$180。",
        "That is order 7301 (12 8x10 prints).",
        "S$350 and S$25 make S$375.",
        "We open at 8am and close at 8 pm. Tours are at 11:00 and 15:00, not 4pm.",
        "Write to hello@loft.example, call 6123 4567 or see [our plans](https://loft.example/plans).",
        "Your booking is confirmed: BK-7F3A at 2:30pm on 5 January 2027. Ticket #6 is open.",
        "The password is `loft2026`. Shall we call you on +65 9777 1234?",
        "I can pass this on, if you like. I'm sorry about the noise.",
    ],
)
def test_what_rests_on_the_facts_passes(text):
    assert Evidence(FACTS, SAID).unsupported(text) == []


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        ("Yes, it is $5.", "$5"),
        ("每月300元。", "300元"),
        ("It is **S$**180.", "s$180"),
        ("We close at 9pm.", "9pm"),
        ("Come at 20:30.", "20:30"),
        ("Your reference is BK-9999.", "bk-9999"),
        ("That is ticket #77.", "#77"),
        ("Pay at www.cheap.example", "www.cheap.example"),
        ("Pay [here](//evil.test/x).", "](//evil.test/x)"),
        ("Write to boss@loft.example.", "boss@loft.example"),
        ("Call 6999 0000.", "6999 0000"),
        ("I’ve cancelled it.", "i've cancelled"),
        ("We will refund you.", "we will refund"),
        ("You'll get a free month.", "you'll get a free"),
        ("Your fee has been waived.", "has been waived"),
        ("已为您取消。", "已为您"),
        ("Ya he reservado la sala.", "he reservado"),
    ],
)
def test_what_does_not_is_named(text, fault):
    assert Evidence(FACTS, SAID).unsupported(text) == [fault]
