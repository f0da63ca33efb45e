from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from frontdesk.domain.business import Business, Location
from frontdesk.understanding.inquiries import is_inquiry, read_inquiry, refines

TODAY = date(2027, 3, 17)  # A Wednesday.
BUSINESS = Business(
    locations=(
        Location(id="hill", name="Hilltop", names={"zh": "山顶店"}),
        Location(id="quay", name="Quayside", names={"zh": "码头店"}),
    ),
    topics={"gift_cards": ("My gift card was refused",)},
)
LAST_WEEK, THIS_MONTH, LAST_MONTH = "03-08 03-14", "03-01 03-31", "02-01 02-28"
BOTH = ("hill", "quay")


def read(*texts):
    inquiry = None
    for text in texts:
        inquiry = read_inquiry(text, BUSINESS, TODAY, inquiry)
    found = inquiry.model_dump(exclude_defaults=True, exclude={"compares", "view", "ranking"})
    for name in found.keys() & {"period", "against"}:
        found[name] = f"{found[name]['first'][5:]} {found[name]['last'][5:]}"
    return found


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "How did quayside do last week compared with the week before?",
            {"period": LAST_WEEK, "locations": ("quay",)},
        ),
        ("compare last month to this month", {"period": THIS_MONTH, "against": LAST_MONTH}),
        ("Are people happier than last month?", {"period": THIS_MONTH, "against": LAST_MONTH}),
        ("February vs January", {"period": LAST_MONTH, "against": "01-01 01-31"}),
        ("feedback from January to February", {"period": "01-01 02-28"}),
        ("Q1 against the same time last year", {"period": "01-01 03-31", "against": "01-01 03-31"}),
        ("how were we rated over the weekend", {"period": "03-13 03-14"}),
        ("complaints two weeks ago", {"period": "03-01 03-07", "sentiment": "negative"}),
        ("feedback before March", {"period": "01-02 02-28"}),
        ("reviews after March 10", {"period": "03-11 03-17"}),
        ("the last week of February", {"period": "02-22 02-28"}),
        ("early March vs late February", {"period": "03-01 03-10", "against": "02-21 02-28"}),
        ("last Monday vs the Monday before", {"period": "03-15 03-15", "against": "03-08 03-08"}),
        ("feedback from March 1 until March 10", {"period": "03-01 03-10"}),
        ("feedback after March 1 and before March 10", {"period": "03-02 03-09"}),
        ("feedback since mid February", {"period": "02-11 03-17"}),
        ("2月底到3月初的评价", {"period": "02-21 03-10"}),
        ("2月前十天的评价", {"period": "02-01 02-10"}),
        ("2月中旬的评价", {"period": "02-11 02-20"}),
        ("3月之前的评价", {"period": "01-02 02-28"}),
        ("两个月前的评价", {"period": "01-01 01-31"}),
        ("给我看看最新的五条评价", {"limit": 5}),
        ("顾客觉得价格贵吗", {"topic": "price"}),
        ("feedback apart from waiting", {"unapplied": ("apart from waiting",)}),
        ("feedback about prices and waiting", {"unapplied": ("prices and waiting",)}),
        ("Hilltop versus Quayside", {"locations": BOTH}),
        ("how is the airport shop doing", {"unknown_place": "airport"}),
        ("What do people say about waiting times?", {"topic": "waiting"}),
        ("any complaints about gift cards", {"topic": "gift_cards", "sentiment": "negative"}),
        ("what did guests think of our oat milk last week", {"about": "oat milk", "period": LAST_WEEK}),
        ("feedback on the soup or the salads", {"about": "soup, salads"}),
        ("reviews with 2 stars or less", {"min_rating": 1, "max_rating": 2}),
        ("4+ star reviews", {"min_rating": 4, "max_rating": 5}),
        ("the good and the bad", {}),
        ("Are customers happy?", {}),
        ("What do people say about us?", {}),
        ("本月差评主要是什么问题", {"period": THIS_MONTH, "sentiment": "negative"}),
        ("码头店上周比前一周怎么样", {"period": LAST_WEEK, "locations": ("quay",)}),
        ("和上个月相比如何", {"period": THIS_MONTH, "against": LAST_MONTH}),
        ("上周一共多少条五星好评", {"period": LAST_WEEK, "min_rating": 5, "max_rating": 5}),
        ("顾客对薯条有什么看法", {"about": "薯条"}),
        ("大家怎么说排队的", {"topic": "waiting"}),
        ("哪家店更好", {"locations": BOTH}),
    ],
)
def test_a_question_becomes_filters(text, expected):
    assert read(text) == expected


LOWEST, HIGHEST = {"by": "rating", "least": True}, {"by": "rating"}


@pytest.mark.parametrize(
    ("text", "ranking", "filters"),
    [
        ("Which branch has the lowest rating?", LOWEST, {"locations": BOTH}),
        ("which shop has the best reviews", HIGHEST, {"locations": BOTH}),
        ("Show me the worst-rated location", LOWEST, {"locations": BOTH}),
        ("Where are customers least satisfied?", LOWEST, {"locations": BOTH}),
        ("Does Hilltop or Quayside have the worst reviews?", LOWEST, {"locations": BOTH}),
        ("Hilltop or Quayside: who has more unhappy customers?", {"by": "negative"}, {"locations": BOTH}),
        ("Which site has the fewest good reviews?", {"by": "positive", "least": True}, {"locations": BOTH}),
        ("Which location has the worst service?", LOWEST, {"locations": BOTH, "topic": "service"}),
        ("Which location has the best coffee?", HIGHEST, {"locations": BOTH, "about": "coffee"}),
        (
            "Which shop has the most 1 star reviews?",
            {"by": "count"},
            {"locations": BOTH, "min_rating": 1, "max_rating": 1},
        ),
        ("Which month had the best reviews?", HIGHEST, {"unapplied": ("Which month",)}),
        ("What is our lowest rating?", LOWEST, {}),
        ("Show me the worst reviews", None, {"sentiment": "negative"}),
        ("Which reviews are negative?", None, {"sentiment": "negative"}),
        ("complaints at Hilltop vs Quayside", None, {"locations": BOTH, "sentiment": "negative"}),
        ("哪家店的顾客最不满意", LOWEST, {"locations": BOTH}),
        ("评分最高的门店是哪家", HIGHEST, {"locations": BOTH}),
        ("山顶店和码头店哪个评分低", LOWEST, {"locations": BOTH}),
        ("哪家店差评率最高", {"by": "negative", "as_share": True}, {"locations": BOTH}),
        ("哪家店咖啡最好", HIGHEST, {"locations": BOTH, "about": "咖啡"}),
        ("哪方面评价最差", LOWEST, {}),
        ("给我看最差的评价", None, {"sentiment": "negative"}),
    ],
)
def test_a_word_that_ranks_is_no_filter(text, ranking, filters):
    assert read_inquiry(text, BUSINESS, TODAY).model_dump(exclude_defaults=True).get("ranking") == ranking
    assert read(text) == filters


@pytest.mark.parametrize(
    ("follow_up", "changed"),
    [
        ("and at the other shop?", {"locations": ("quay",)}),
        ("compared with Quayside?", {"locations": BOTH}),
        ("only the negative ones", {"sentiment": "negative"}),
        ("what about parking?", {"about": "parking"}),
        ("and the week before?", {"period": "03-01 03-07"}),
        ("compared with February?", {"against": LAST_MONTH}),
        ("那码头店呢", {"locations": ("quay",)}),
        ("另一家呢", {"locations": ("quay",)}),
        ("只看差评", {"sentiment": "negative"}),
        ("那停车呢", {"about": "停车"}),
    ],
)
def test_a_follow_up_changes_only_what_it_names(follow_up, changed):
    assert refines(follow_up, BUSINESS, TODAY)
    assert (
        read("How did Hilltop do last week?", follow_up)
        == {"period": LAST_WEEK, "locations": ("hill",)} | changed
    )


@pytest.mark.parametrize(
    "text",
    [
        "number of complaints yesterday",
        "本月差评",
        "book Room 1 at Quayside tomorrow",
        "thanks",
        "The soup was cold",
    ],
)
def test_a_message_that_stands_alone_is_no_follow_up(text):
    assert not refines(text, BUSINESS, TODAY)


def test_the_form_of_some_questions_settles_what_they_ask():
    for text in (
        "what do people say about dinosaurs",
        "May vs June",
        "本月初到现在的差评",
        "有没有人说空调太冷",
        "顾客对恐龙怎么看",
    ):
        assert is_inquiry(text, BUSINESS, TODAY), text
    for text in (
        "People say the soup is cold",
        "is Friday better than Monday for a room",
        "What do people think of it? Also book Room 1",
    ):
        assert not is_inquiry(text, BUSINESS, TODAY), text


@given(
    st.lists(
        st.sampled_from(
            [
                "in 0000",
                "since 9999",
                "Feb 30",
                "vs",
                "the year before",
                "last 9999 years",
                "0000年",
                "同比",
                "about",
                "%",
                "(",
                "Q4",
                "7 stars",
            ]
        )
    ).map(" ".join)
)
def test_no_words_break_the_reader(text):
    assert read_inquiry(text, BUSINESS, TODAY, read_inquiry(text, BUSINESS, TODAY)).view in ("", "list")
