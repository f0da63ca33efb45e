from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

import pytest

from frontdesk.domain.business import TOPICS, Business
from frontdesk.domain.slots import Opinion
from frontdesk.understanding.encoder import Encoder
from frontdesk.understanding.opinion_examples import NO_OPINION, examples
from frontdesk.understanding.opinion_model import SENTIMENTS
from frontdesk.understanding.opinions import OpinionReader
from frontdesk.understanding.vectors import Vectors

GOOD, BAD = "positive", "negative"


class CountingEncoder(Encoder):
    def __init__(self) -> None:
        super().__init__()
        self.calls: list[int] = []
        self.trainings = 0

    def encode(self, texts: Sequence[str]) -> Vectors:
        self.calls.append(len(texts))
        return super().encode(texts)

    def encode_cached(self, texts: Sequence[str]) -> Vectors:
        self.trainings += 1
        return super().encode_cached(texts)


@pytest.fixture(scope="module")
def counting() -> CountingEncoder:
    return CountingEncoder()


@pytest.fixture(scope="module")
def reader(counting: CountingEncoder) -> OpinionReader:
    reader = OpinionReader(counting, Business())
    reader.load()
    return reader


@pytest.mark.parametrize(
    ("text", "sentiment", "topics"),
    [
        ("Hi, I'm Sarah. I loved the new latte recipe! 5 stars!", GOOD, {"food"}),
        ("The service was terrible today. My order took 30 minutes.", BAD, {"service", "waiting"}),
        ("The toilets need a good scrub, they were disgusting", BAD, {"cleanliness"}),
        ("The projector in our meeting room kept dying", BAD, {"rooms"}),
        ("Why is the coffee always cold?", BAD, {"food"}),
        ("The scones were not bad at all", GOOD, {"food"}),
        ("I don't think the scones were good", BAD, {"food"}),
        ("The coffee wasn't cold and the staff weren't rude", GOOD, {"food", "service"}),
        ("ＴＨＥ ＣＡＫＥ ＷＡＳ ＡＷＦＵＬ", BAD, {"food"}),
        ("外卖等了两个小时才送到", BAD, {"delivery", "waiting"}),
        ("价格一点都不贵", GOOD, {"price"}),
        ("店里的环境不太好", BAD, {"ambience"}),
        ("The tea was okay", "neutral", {"food"}),
    ],
)
def test_feedback_has_a_sentiment_and_topics(
    reader: OpinionReader, text: str, sentiment: str, topics: set[str]
) -> None:
    opinion = reader.read(text)
    assert (opinion.sentiment, set(opinion.topics)) == (sentiment, topics)


@pytest.mark.parametrize(
    "text",
    [
        "The cake was lovely but the waiter was rude",
        "Great coffee and rude staff",
        "Although the waiter was rude, the cake was lovely",
        "I had the soup. Wonderful. The waiter, however, was horrible.",
        "蛋糕很好吃，但是服务员态度很差",
        "咖啡很好喝服务太差",
    ],
)
def test_a_mixed_review_has_a_sentiment_for_each_topic(reader: OpinionReader, text: str) -> None:
    assert reader.read(text).topics == {"food": GOOD, "service": BAD}


def test_the_end_of_a_long_review_is_heard(reader: OpinionReader) -> None:
    opinion = reader.read(
        "We came in on a Tuesday with some friends from work. " * 30 + "The toilets were filthy."
    )
    assert (opinion.sentiment, opinion.topics) == (BAD, {"cleanliness": BAD})


@pytest.mark.parametrize(
    "text",
    [
        "Book a room tomorrow",
        "帮我订明天上午9点到10点半的会议室",
        "Do you sell decaf?",
        "Hi, I'm Sarah",
        "",
        " ?! ",
    ],
)
def test_a_text_with_no_opinion_is_neutral(reader: OpinionReader, text: str) -> None:
    opinion = reader.read(text)
    assert (opinion.sentiment, opinion.topics) == ("neutral", {})


def test_stars_outweigh_the_words_but_leave_the_topics(reader: OpinionReader) -> None:
    opinion = reader.read("The coffee was cold", rating=5)
    assert (opinion.sentiment, opinion.topics) == (GOOD, {"food": BAD})
    assert reader.read("", rating=1).sentiment == BAD
    assert reader.read("The coffee was cold", rating=3).sentiment == BAD


def test_the_owner_adds_topics_and_widens_built_in_ones(counting: CountingEncoder) -> None:
    topics = {
        "parking": ("There was nowhere to park", "The car park is always full"),
        "gift_cards": (),
        "rooms": ("The podcast studio echoes",),
    }
    reader = OpinionReader(counting, Business(topics=topics))
    assert reader.read("停车很方便").topics == {"parking": GOOD}
    assert reader.read("I love your gift cards").topics["gift_cards"] == GOOD
    assert reader.read("Brilliant podcast studio").topics["rooms"] == GOOD
    assert reader.read("The coffee was cold").topics == {"food": BAD}


@pytest.mark.parametrize(
    "text", ["\x00", "bad \ud800 coffee", "good, " * 5000, "好" * 50_000, "but", "." * 9999], ids=range(6)
)
def test_any_text_costs_one_bounded_encoder_call(
    reader: OpinionReader, counting: CountingEncoder, text: str
) -> None:
    counting.calls.clear()
    assert 0 <= reader.read(text).confidence <= 1
    assert len(counting.calls) <= 1
    assert sum(counting.calls) <= 65


def test_threads_share_one_training(counting: CountingEncoder) -> None:
    before = counting.trainings
    with ThreadPoolExecutor(4) as pool:
        opinions: list[Opinion] = list(
            pool.map(OpinionReader(counting, Business()).read, ["Lovely cake"] * 4)
        )
    assert {each.sentiment for each in opinions} == {GOOD}
    assert counting.trainings == before + 1


def test_training_sentences_have_known_labels_and_only_one_set_of_them() -> None:
    labels: dict[str, object] = {}
    for each in examples():
        assert each.stance in (*SENTIMENTS, NO_OPINION)
        assert each.topics <= set(TOPICS)
        assert labels.setdefault(each.text, each) == each
