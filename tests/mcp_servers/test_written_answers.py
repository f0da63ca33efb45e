"""Which questions a taught answer is for. The pairs are model-labelled."""

import pytest

from frontdesk.mcp_servers.docs.answers import asks_the_same

SAME = {
    "Do you take cards?": [
        "Do you accept cards?",
        "Can I pay by card?",
        "hi, do you guys take card",
        "Are cards accepted?",
    ],
    "Are you open on Christmas Eve?": ["Will you be open Christmas Eve?", "are you open on chrismas eve"],
    "Can I bring my dog?": ["Are dogs allowed?", "Is it ok to bring a dog?"],
    "How much is a locker?": ["What does a locker cost?", "What's the price of lockers?"],
    "可以刷卡吗": ["能刷卡吗", "请问你们店里能不能刷卡", "支持刷卡吗", "可以用卡付款吗"],
    "平安夜营业吗": ["你们平安夜开门吗", "平安夜开不开门"],
    "你们有充电宝吗": ["有没有充电宝", "请问店里有充电宝吗？", "提供充电宝吗"],
    "Do you sell umbrellas?": ["do you sell umbrelas", "Can I buy an umbrella here?"],
}
OTHER = {
    "Do you take cards?": [
        "Do you take gift cards?",
        "Do you sell cards?",
        "Do you take cash?",
        "Do you only take cards?",
        "Don't you take cards?",
        "可以用礼品卡吗",
    ],
    "Are you open on Christmas Eve?": [
        "Are you open on Christmas Day?",
        "Are you open at Christmas?",
        "Are you closed on Christmas Eve?",
        "Are you open on New Year's Eve?",
        "圣诞节营业吗",
    ],
    "Can I bring my dog?": ["Can I bring my cat?", "Can I bring my guide dog?", "Do you have a dog?"],
    "How much is a locker?": [
        "Where are the lockers?",
        "How many lockers are there?",
        "Is a locker free?",
        "How much is a large locker?",
    ],
    "When is check-in?": ["When is check-out?", "Where is check-in?"],
    "Can I come before 9?": ["Can I come after 9?", "Can I come before 8?"],
    "Is there a shuttle from the airport to the hotel?": [
        "Is there a shuttle from the hotel to the airport?"
    ],
    "Is there a projector in room A?": ["Is there a projector in room D?"],
    "Do you have parking?": [
        "Do you have packing?",
        "Do you have free parking?",
        "Do you have bike parking?",
    ],
    "可以刷卡吗": ["可以刷礼品卡吗", "可以刷会员卡吗", "你们卖卡吗", "不能刷卡吗"],
    "平安夜营业吗": ["圣诞节营业吗", "平安夜几点营业", "除夕夜营业吗"],
    "你们有充电宝吗": ["你们有充电器吗", "充电宝多少钱", "可以带充电宝吗"],
    "停车免费吗": ["停车收费吗", "停自行车免费吗"],
    "周六有活动吗": ["周日有活动吗", "Any events on Sunday?"],
}


@pytest.mark.parametrize("taught", SAME)
def test_a_rewording_asks_the_same(taught):
    assert [asked for asked in SAME[taught] if not asks_the_same(taught, asked)] == []


@pytest.mark.parametrize("taught", OTHER)
def test_a_word_that_matters_makes_another_question(taught):
    assert [
        asked for asked in OTHER[taught] if asks_the_same(taught, asked) or asks_the_same(asked, taught)
    ] == []
