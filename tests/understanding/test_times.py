from datetime import date, datetime

import pytest

from frontdesk.domain.business import Business
from frontdesk.domain.hours import USUAL_HOURS, Hours
from frontdesk.domain.slots import ClockTime, Period, When
from frontdesk.understanding.grammar.message import Message
from frontdesk.understanding.reader import Situation
from frontdesk.understanding.slots import read_slots
from frontdesk.understanding.times import Span, merge, read_when, resolve, when_of
from frontdesk.understanding.times.periods import take_period

NOW = datetime(2027, 1, 4, 10, 0)  # a Monday
MARCH = datetime(2027, 3, 3, 10, 0)  # a Wednesday
LONDON = Business(timezone="Europe/London")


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


def in_march(text, business=LONDON):
    slots = read_slots(text, Situation(MARCH, business))
    return " → ".join(moment[5:16] for moment in (slots.start_time, slots.end_time) if moment)


def corrected(when, *messages):
    for text in messages:
        when = merge(when, read_when(text, MARCH, "approval", LONDON))
    span = resolve(when, MARCH, USUAL_HOURS, LONDON.timezone)
    return " → ".join(f"{moment:%m-%d %H:%M}" for moment in (span.start, span.end) if moment)


@pytest.mark.parametrize(
    ("text", "span"),
    [
        ("tomorrow 8:00 to 22:00", "03-04 08:00 → 03-04 22:00"),
        ("tomorrow 9:00-21:30", "03-04 09:00 → 03-04 21:30"),
        ("明天8点到22点", "03-04 08:00 → 03-04 22:00"),
        ("tomorrow 10 to 9pm", "03-04 10:00 → 03-04 21:00"),
        ("tomorrow 8:00 to 10pm", "03-04 20:00 → 03-04 22:00"),
        ("tomorrow 2:00-15:00", "03-04 14:00 → 03-04 15:00"),
    ],
)
def test_an_end_settles_which_half_of_the_day_a_start_is_in(text, span):
    assert in_march(text) == span


@pytest.mark.parametrize(
    ("text", "span"),
    [
        ("帮我看一下星期五下午两点有没有空", "03-05 14:00"),
        ("看一下下周五下午两点", "03-12 14:00"),
        ("线上周五下午两点开会", "03-05 14:00"),
        ("下周一下午两点", "03-08 14:00"),
    ],
)
def test_a_word_that_ends_in_up_or_down_shifts_no_week(text, span):
    assert in_march(text) == span


@pytest.mark.parametrize(
    ("text", "span"),
    [
        ("our flight lands at 9 so book a room tomorrow from 11 to 12", "03-04 11:00 → 03-04 12:00"),
        ("we arrive at 9, book a room for 11am tomorrow", "03-04 11:00"),
        ("I'm busy until 11 so tomorrow at 2 for an hour", "03-04 14:00 → 03-04 15:00"),
        ("book a room tomorrow, my train leaves at 6pm", ""),
        ("book a room at 3 for an hour and remind me 20 minutes earlier", "03-03 15:00 → 03-03 16:00"),
        ("下午3点开会一小时，提前20分钟提醒我，订个会议室", "03-03 15:00 → 03-03 16:00"),
        ("明天下午3点开会，我们提前十分钟到", "03-04 15:00"),
        ("飞机明天9点落地，订11点到12点的会议室", "03-04 11:00 → 03-04 12:00"),
        ("明天3点订会议室到5点", "03-04 15:00 → 03-04 17:00"),
    ],
)
def test_the_time_of_something_else_is_not_the_one_wanted(text, span):
    assert in_march(text) == span


@pytest.mark.parametrize(
    ("text", "span"),
    [
        ("tomorrow at 3pm EST", "03-04 20:00"),
        ("16 March at 3pm EST", "03-16 19:00"),
        ("tomorrow 3pm ET to 5pm ET", "03-04 20:00 → 03-04 22:00"),
        ("tomorrow 9 to 10 pacific", "03-04 17:00 → 03-04 18:00"),
        ("tomorrow at 3pm New York time", "03-04 20:00"),
        ("tomorrow at 7am Japan time", "03-03 22:00"),
        ("tomorrow at 3pm UTC+5:30", "03-04 09:30"),
        ("2027-10-05T16:00:00Z", "10-05 17:00"),
        ("1 July at 3pm GMT", "07-01 15:00"),
        ("北京时间明天晚上8点", "03-04 12:00"),
        ("明天纽约时间上午9点", "03-04 14:00"),
        ("tomorrow at 3pm, est 10 people", "03-04 15:00"),
    ],
)
def test_a_named_zone_is_converted(text, span):
    assert in_march(text) == span


@pytest.mark.parametrize(
    ("text", "span"),
    [
        ("27 March at 11pm for 4 hours", "03-27 23:00 → 03-28 04:00"),
        ("10月30日晚上11点，4个小时", "10-30 23:00 → 10-31 02:00"),
        ("27 March 11pm to 3am", "03-27 23:00 → 03-28 03:00"),
        ("27 March 2pm to 28 March 11am", "03-27 14:00 → 03-28 11:00"),
    ],
)
def test_a_length_is_time_that_really_passes(text, span):
    assert in_march(text) == span


@pytest.mark.parametrize(
    ("text", "span"),
    [
        ("Friday 7 30 pm", "03-05 19:30"),
        ("Friday at fifteen thirty", "03-05 15:30"),
        ("2028 Oct 5 4pm", "10-05 16:00"),
        ("first Monday of next month at 9", "04-05 09:00"),
        ("the last day of the month at 3pm", "03-31 15:00"),
        ("Monday week at 3pm", "03-15 15:00"),
        ("Christmas Eve at 3pm", "12-24 15:00"),
        ("the Christmas party, tomorrow at 3pm", "03-04 15:00"),
        ("this time tomorrow", "03-04 10:00"),
        ("from now until 3", "03-03 10:00 → 03-03 15:00"),
        ("in the next 2 hours", "03-03 10:00 → 03-03 12:00"),
        ("2 days and 3 hours from now", "03-05 13:00"),
        ("between 2pm, 2027-4-21 and 3pm, 2027-4-22", "04-21 14:00 → 04-22 15:00"),
        ("元旦上午9点", "01-01 09:00"),
        ("下个月最后一天下午3点", "04-30 15:00"),
        ("明天这个时候", "03-04 10:00"),
        ("两小时二十分钟后", "03-03 12:20"),
        ("明天三点二十分开始，三十分钟", "03-04 15:20 → 03-04 15:50"),
        ("再过十分钟", "03-03 10:10"),
        ("月底下午3点", ""),
    ],
)
def test_less_usual_wordings(text, span):
    assert in_march(text) == span


def test_the_desk_can_say_what_it_converted():
    when = read_when("tomorrow at 3pm EST", MARCH, business=LONDON)
    span = resolve(when, MARCH, USUAL_HOURS, LONDON.timezone)
    assert (when.zone_words, span.said, span.start.hour) == ("EST", datetime(2027, 3, 4, 15), 20)


def test_a_zone_holds_until_another_is_named():
    assert corrected(None, "tomorrow at 9am", "that's EST", "until 11") == "03-04 14:00 → 03-04 16:00"
    assert corrected(None, "tomorrow at 9am EST", "make it 3pm your time") == "03-04 15:00"
    assert corrected(None, "tomorrow at 9am EST", "in 2 hours") == "03-03 12:00"


def test_the_business_s_own_abbreviation_is_its_own_zone():
    assert in_march("tomorrow at 3pm CST", Business(timezone="Asia/Shanghai")) == "03-04 15:00"


def test_an_unknown_zone_is_not_passed_over():
    assert read_when("tomorrow 3pm Gotham time", MARCH).impossible == "Gotham time"


@pytest.mark.parametrize("text", ["5/1 at 3pm", "5/1下午3点", "5/1/2028 3pm"])
@pytest.mark.parametrize(
    ("settings", "day"),
    [
        ({"timezone": "Europe/London"}, "01-05"),
        ({"timezone": "Asia/Kolkata"}, "01-05"),
        ({"timezone": "US/Eastern"}, "05-01"),
        ({"timezone": "Asia/Shanghai"}, "05-01"),
        ({"timezone": "UTC"}, "05-01"),
        ({"timezone": "Europe/London", "date_order": "month_first"}, "05-01"),
        ({"timezone": "UTC", "date_order": "day_first"}, "01-05"),
    ],
)
def test_day_and_month_are_in_the_business_s_order(text, settings, day):
    assert in_march(text, Business(**settings)) == f"{day} 15:00"


def test_a_date_that_has_one_reading_needs_no_convention():
    assert in_march("4/23 at 3pm") == in_march("23/4 at 3pm") == in_march("4/23号下午3点") == "04-23 15:00"
    assert in_march("5/1号下午3点") == "05-01 15:00"


def test_a_period_follows_the_same_order():
    assert take_period(Message("since 1/2"), MARCH.date(), LONDON).first == date(2027, 2, 1)


@pytest.mark.parametrize(
    ("text", "span"),
    [
        ("改周三", "04-14 14:00 → 04-14 15:00"),
        ("make it Monday", "04-12 14:00 → 04-12 15:00"),
        ("Monday, sorry, Tuesday", "04-13 14:00 → 04-13 15:00"),
        ("19号", "04-19 14:00 → 04-19 15:00"),
        ("move it to the 2nd", "04-02 14:00 → 04-02 15:00"),
        ("this Friday", "03-05 14:00 → 03-05 15:00"),
        ("这周五", "03-05 14:00 → 03-05 15:00"),
        ("tomorrow", "03-04 14:00 → 03-04 15:00"),
        ("the 31st", ""),
    ],
)
def test_a_bare_day_keeps_to_the_week_or_month_of_the_booking(text, span):
    booking = when_of(datetime(2027, 4, 16, 14), datetime(2027, 4, 16, 15), LONDON.timezone)
    assert corrected(booking, text) == span


def test_a_bare_day_is_never_in_the_past():
    assert corrected(None, "tomorrow at 2pm", "make it Monday") == "03-08 14:00"
    assert corrected(None, "tomorrow at 2pm", "改2号") == "04-02 14:00"


def test_a_booking_keeps_its_real_length_when_moved_off_a_clock_change():
    booking = when_of(datetime(2027, 3, 27, 23), datetime(2027, 3, 28, 4), LONDON.timezone)
    assert corrected(booking, "Friday") == "03-26 23:00 → 03-27 03:00"
