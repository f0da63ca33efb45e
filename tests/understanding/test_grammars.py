"""What must hold for every pattern, and for any text."""

import re
from datetime import datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from evals import slots, times
from frontdesk.understanding.reader import Reading, Situation
from frontdesk.understanding.slots import read_slots
from frontdesk.understanding.slots.finding import SLOTS
from frontdesk.understanding.times.days import TIMES

WORDS = """
    0 1 2 5 12 13 24 25 30 31 60 99 2027 9999 : / - . , @ # am pm at to from until for in of the not ago
    and half past quarter hours minutes days weeks months next last since Monday feb May 31st first
    tomorrow tonight noon morning room people stars customer I'm Ann change name email make it a@b.co
    ½ ⭐ 一 两 十 百 零 〇 半 点 分 月 号 年 天 周 个 人 星 到 后 前 差 下 上午 晚上 明天
    最近 小时 会议室 不是 改成 我叫 王 第 给 满分
"""
PIECES = st.sampled_from(WORDS.split())
TEXTS = st.one_of(
    st.text(st.characters(), max_size=40),
    st.builds(str.join, st.sampled_from(["", " "]), st.lists(PIECES, max_size=12)),
)
ASKING = st.sampled_from(
    [None, "start", "end", "people", "contact", "choice", "rating", "name", "email", "field", "room_id"]
)


@settings(derandomize=True, database=None, deadline=None, max_examples=300)
@given(TEXTS, ASKING, st.datetimes(datetime(2000, 1, 1), datetime(2100, 1, 1)))
def test_no_text_raises(text, asking, now):
    read_slots(text, Situation(now, slots.BUSINESS, asking=asking))


@pytest.mark.parametrize("piece", ["1", "1 ", "a", "a@", "十", "at 2 ", "\ud800\x00", "I'm A "])
def test_a_message_of_the_greatest_length_is_read(piece):
    text = (piece * 4000 + ". Write to sam@example.org")[-4000:]
    assert read_slots(text, Situation(slots.NOW, slots.BUSINESS)).email == "sam@example.org"


@pytest.mark.parametrize("grammar", [TIMES, SLOTS], ids=["times", "slots"])
def test_every_repeat_is_bounded_so_that_reading_is_linear(grammar):
    for name in {name for file in grammar.files for name in file["patterns"]}:
        for pattern in grammar.patterns(name):
            operators = re.sub(r"\\.|\[(?:\\.|[^\]])+\]", "x", pattern.pattern)
            assert not re.search(r"\*|(?<!\})\+|,\}", operators), f"{name}: {pattern.pattern}"


class GrammarsAlone:
    async def read(self, text, situation):
        return Reading(language="en", details=read_slots(text, situation))


@pytest.mark.parametrize("evaluation", [times, slots], ids=["times", "slots"])
async def test_the_cases_that_were_tuned_on_stay_right(evaluation):
    scores = await evaluation.score(GrammarsAlone(), None, split="tune", sample=None)
    assert [miss for score in scores for miss in score.misses] == []
