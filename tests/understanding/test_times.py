from datetime import date, datetime

import pytest

from frontdesk.domain.hours import USUAL_HOURS, Hours
from frontdesk.domain.slots import ClockTime, Period, When
from frontdesk.understanding.grammar.message import Message
from frontdesk.understanding.times import Span, merge, read_when, resolve
from frontdesk.understanding.times.periods import take_period

NOW = datetime(2027, 1, 4, 10, 0)  # a Monday


def heard(*messages: str, asking: str | None = None, hours: Hours = USUAL_HOURS) -> str:
    """The span after those messages, such as "05 14:00 → 05 15:00". The last one answers `asking`."""
    when = None
    for text in messages[:-1]:
        when = merge(when, read_when(text, NOW))
    span = resolve(merge(when, read_when(messages[-1], NOW, asking)), NOW, hours)
    return " → ".join(f"{moment:%d %H:%M}" for moment in (span.start, span.end) if moment)


@pytest.mark.parametrize(
    ("text", "span"),
    [
        ("Wednesday at 2 pm for 30 minutes", "06 14:00 → 06 14:30"),
        ("11 to 1", "04 11:00 → 04 13:00"),
        ("tomorrow from 2pm to 3:30pm", "05 14:00 → 05 15:30"),
        ("tomorrow 7 to 8 pm", "05 19:00 → 05 20:00"),
        ("tomorrow 10pm to 1am", "05 22:00 → 06 01:00"),
        ("Tuesday 2pm to Wednesday 11am", "05 14:00 → 06 11:00"),
        ("the 21st of January at a quarter to four", "21 15:45"),
        ("the second Thursday of January, 14h30", "14 14:30"),
        ("tommorow half past nine for an hour and a half", "05 09:30 → 05 11:00"),
        ("room 2 for 4 people at 3", "04 15:00"),
        ("in 30 minutes for an hour", "04 10:30 → 04 11:30"),
        ("for 2 hours from now", "04 10:00 → 04 12:00"),
        ("at 9am", "05 09:00"),
        ("Monday at 9am", "11 09:00"),
        ("明天下午3点", "05 15:00"),
        ("下周三上午9点到10点半", "13 09:00 → 13 10:30"),
        ("周三三点一个半小时", "06 15:00 → 06 16:30"),
        ("明天上午11点到1点", "05 11:00 → 05 13:00"),
        ("明天１４：００～１５：００", "05 14:00 → 05 15:00"),
        ("後天下午兩點", "06 14:00"),
        ("明天 3pm 到 5pm", "05 15:00 → 05 17:00"),
    ],
)
def test_a_time_is_read_as_it_is_meant(text, span):
    assert heard(text) == span


@pytest.mark.parametrize(
    ("text", "span"),
    [
        ("yesterday at 3 pm", "03 15:00"),
        ("from 3pm to 2pm", "04 15:00 → 04 14:00"),
        ("tomorrow from 3 to 2", "05 15:00 → 05 14:00"),
        ("明天上午10点到9点", "05 10:00 → 05 09:00"),
    ],
)
def test_a_mistake_is_kept_for_the_desk_to_name(text, span):
    assert heard(text) == span


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("February 30 at 2", "February 30"),
        ("at 25:00", "25:00"),
        ("13月5日", "13月5日"),
        ("next week at 3", "next week"),
    ],
)
def test_words_that_name_no_time_are_quoted(text, words):
    when = read_when(text, NOW)
    assert when.impossible == words
    assert resolve(when, NOW, USUAL_HOURS) == Span()


@pytest.mark.parametrize(
    "text",
    [
        "Good morning, may I have a room for 4?",
        "My order took 30 minutes",
        "I sat at 3 tables",
        "4/5, call 555-0100",
        "有大一点的会议室吗",
        "一点味道都没有，等了四十分钟",
        "3号会议室",
    ],
)
def test_other_numbers_are_no_times(text):
    assert read_when(text, NOW) is None


@pytest.mark.parametrize(
    ("hours", "span"), [("08:00-22:00", "05 19:00"), ("06:00-15:00", "05 07:00"), ("00:00-24:00", "05 07:00")]
)
def test_opening_hours_settle_a_bare_hour(hours, span):
    assert heard("tomorrow at 7", hours=Hours.parse(hours)) == span


def test_two_is_the_afternoon_even_where_the_doors_never_close():
    assert heard("tomorrow at 2", hours=Hours.parse("00:00-24:00")) == "05 14:00"


@pytest.mark.parametrize(
    ("messages", "span"),
    [
        (["tomorrow at 2", "for an hour"], "05 14:00 → 05 15:00"),
        (["2 to 3", "make it 4 instead"], "04 16:00 → 04 17:00"),
        (["at 2 for an hour", "until 5"], "04 14:00 → 04 17:00"),
        (["2 to 5", "for an hour"], "04 14:00 → 04 15:00"),
        (["tomorrow 2 to 3", "Friday"], "08 14:00 → 08 15:00"),
        (["tomorrow at 7pm", "make it 8"], "05 20:00"),
        (["tomorrow evening", "at 9"], "05 21:00"),
        (["tomorrow morning", "at 2"], "05 14:00"),
        (["tomorrow 8 to 9", "in the evening"], "05 20:00 → 05 21:00"),
        (["tomorrow 2pm to 3pm", "in the morning", "at 9"], "05 09:00 → 05 10:00"),
        (["February 30 at 2", "tomorrow"], "05 14:00"),
        (["not 2, make it 3"], "04 15:00"),
        (["yes, but at 4"], "04 16:00"),
        (["move my booking from 2-3 to 4-5"], "04 16:00 → 04 17:00"),
        (["不是3点，是4点"], "04 16:00"),
        (["明天3点改4点"], "05 16:00"),
        (["周四不行，周五10点吧"], "08 10:00"),
    ],
)
def test_later_words_add_to_or_correct_earlier_ones(messages, span):
    assert heard(*messages) == span


@pytest.mark.parametrize(
    ("answer", "span"),
    [
        ("3", "05 14:00 → 05 15:00"),
        ("to 4", "05 14:00 → 05 16:00"),
        ("90", "05 14:00 → 05 15:30"),
        ("1.5", "05 14:00 → 05 15:30"),
        ("四点半", "05 14:00 → 05 16:30"),
        ("actually start at 3", "05 15:00"),
    ],
)
def test_an_answer_to_until_when(answer, span):
    assert heard("tomorrow at 2", answer, asking="end") == span


def test_a_bare_number_is_a_time_only_when_one_was_asked_for():
    assert heard("3", asking="start") == "04 15:00"
    assert read_when("3", NOW) is None
    assert read_when("make it 3", NOW, "people") is None


def test_a_time_beyond_the_calendar_is_none():
    when = When(day=date.max, start=ClockTime(hour=23), minutes=10**12)
    assert resolve(when, NOW, USUAL_HOURS) == Span()


@pytest.mark.parametrize(
    ("text", "first", "last"),
    [
        ("How many today?", "2027-01-04", "2027-01-04"),
        ("last week", "2026-12-28", "2027-01-03"),
        ("this month", "2027-01-01", "2027-01-31"),
        ("the past 7 days", "2026-12-29", "2027-01-04"),
        ("last 3 months", "2026-10-07", "2027-01-04"),
        ("since Friday", "2027-01-01", "2027-01-04"),
        ("in December", "2026-12-01", "2026-12-31"),
        ("in 2026", "2026-01-01", "2026-12-31"),
        ("from Dec 1 to Dec 15", "2026-12-01", "2026-12-15"),
        ("上周的反馈", "2026-12-28", "2027-01-03"),
        ("最近七天", "2026-12-29", "2027-01-04"),
        ("上个月", "2026-12-01", "2026-12-31"),
    ],
)
def test_a_period_looks_back(text, first, last):
    assert take_period(Message(text), NOW.date()) == Period(first=first, last=last)


def test_no_period_is_invented():
    assert take_period(Message("May I see the overall trend?"), NOW.date()) is None
