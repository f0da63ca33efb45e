from datetime import datetime

import pytest

from evals.slots import BUSINESS
from frontdesk.domain.hours import USUAL_HOURS, Hours
from frontdesk.jobs.built_in import built_in_jobs
from frontdesk.understanding.reader import Situation
from frontdesk.understanding.slots import read_slots
from frontdesk.understanding.times import merge, read_when, resolve

NOW = datetime(2027, 1, 4, 10, 5)  # a Monday


def heard(first, *later, asking="approval", hours=USUAL_HOURS):
    when = read_when(first, NOW)
    for text in later:
        when = merge(when, read_when(text, NOW, asking))
    span = resolve(when, NOW, hours)
    return " → ".join(f"{moment:%d %H:%M}" for moment in (span.start, span.end) if moment)


def slots(text, **situation):
    return read_slots(text, Situation(NOW, BUSINESS, intents=built_in_jobs(), **situation))


@pytest.mark.parametrize("asking", [None, "approval"])
@pytest.mark.parametrize(
    ("change", "span"),
    [
        ("push it back an hour", "05 15:00 → 05 16:00"),
        ("could we start half an hour later", "05 14:30 → 05 15:30"),
        ("postpone the meeting by an hour and a half", "05 15:30 → 05 16:30"),
        ("bring it forward 15 mins", "05 13:45 → 05 14:45"),
        ("3 hours earlier", "05 11:00 → 05 12:00"),
        ("delay it by two days", "07 14:00 → 07 15:00"),
        ("move it to the next day", "06 14:00 → 06 15:00"),
        ("extend it by 30 minutes", "05 14:00 → 05 15:30"),
        ("we need another hour", "05 14:00 → 05 16:00"),
        ("shorten it by 15 minutes", "05 14:00 → 05 14:45"),
        ("push it back an hour to 3pm", "05 15:00 → 05 16:00"),
        ("extend it to 5", "05 14:00 → 05 17:00"),
        ("推迟半小时", "05 14:30 → 05 15:30"),
        ("能提前一个小时吗", "05 13:00 → 05 14:00"),
        ("晚20分钟", "05 14:20 → 05 15:20"),
        ("往后推一周", "12 14:00 → 12 15:00"),
        ("再加一个半小时", "05 14:00 → 05 16:30"),
        ("缩短半小时", "05 14:00 → 05 14:30"),
        ("make it all day", "05 08:00 → 05 22:00"),
    ],
)
def test_a_shift_counts_from_the_time_before(change, span, asking):
    assert heard("tomorrow 2 to 3", change, asking=asking) == span


@pytest.mark.parametrize(
    ("messages", "span"),
    [
        (["tomorrow 2 to 3", "a week later"], "12 14:00 → 12 15:00"),
        (["tomorrow 2 to 3", "the day after instead"], "06 14:00 → 06 15:00"),
        (["tomorrow 2 to 3", "an hour later", "an hour later"], "05 16:00 → 05 17:00"),
        (["tomorrow 2 to 3", "an hour later", "until 6"], "05 15:00 → 05 18:00"),
        (["tomorrow 7 to 8", "an hour later"], "05 20:00 → 05 21:00"),
        (["2pm to 3pm", "a day later"], "05 14:00 → 05 15:00"),
        (["tomorrow 11pm for an hour", "2 hours later"], "06 01:00 → 06 02:00"),
        (["all day on Thursday"], "07 08:00 → 07 22:00"),
        (["the whole of Friday afternoon"], "08 12:00 → 08 18:00"),
        (["tomorrow for the morning"], "05 08:00 → 05 12:00"),
        (["today, for the rest of the day"], "04 10:15 → 04 22:00"),
        (["tomorrow at 2", "all afternoon"], "05 14:00 → 05 18:00"),
        (["tomorrow from 7pm until closing"], "05 19:00 → 05 22:00"),
        (["all day tomorrow", "until 5pm"], "05 08:00 → 05 17:00"),
        (["all day tomorrow", "from 10"], "05 10:00 → 05 22:00"),
        (["tomorrow at 9 for half a day"], "05 09:00 → 05 13:00"),
        (["周四一整天"], "07 08:00 → 07 22:00"),
        (["明天一下午"], "05 12:00 → 05 18:00"),
        (["明天上午", "整个上午"], "05 08:00 → 05 12:00"),
        (["all day"], ""),
        (["tomorrow afternoon"], ""),
        (["周一下午"], ""),
        (["an hour earlier"], ""),
    ],
)
def test_shifts_and_whole_days_over_several_messages(messages, span):
    assert heard(*messages) == span


def test_all_day_is_that_days_opening_hours():
    hours = Hours.parse({"mon-fri": "09:00-18:00", "sat": "10:00-14:00"})
    assert heard("all day Saturday", hours=hours) == "09 10:00 → 09 14:00"


@pytest.mark.parametrize(
    ("text", "day"),
    [
        ("move tomorrow's booking to 4pm", 5),
        ("change my Friday booking to Thursday", 8),
        ("push Friday's back an hour", 8),
        ("I need to reschedule my Friday booking", 8),
        ("把周五的预订改到周四", 8),
        ("move it to Friday", None),
        ("改到周五", None),
    ],
)
def test_a_move_may_name_its_booking_by_time(text, day):
    booked_for = slots(text).booked_for
    assert (booked_for and booked_for.day.day) == day


@pytest.mark.parametrize(
    ("text", "wish"),
    [
        ("is there a bigger one", "larger"),
        ("that's too expensive", "cheapest"),
        ("a different room please", "other"),
        ("either is fine", "any"),
        ("换个最大的", "largest"),
        ("有没有小一点的", "smaller"),
        ("都行", "any"),
        ("any time after 3", None),
        ("换个时间", None),
        ("is there a cheaper coffee?", None),
    ],
)
def test_a_wish_for_a_room(text, wish):
    assert slots(text, job="book_room", asking="approval").wishes == (wish and [wish])


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("find Bob", "Bob"),
        ("and Emma?", "Emma"),
        ("李明的资料", "李明"),
        ("王芳呢", "王芳"),
        ("Analyze", None),
        ("List Bookings", None),
        ("Show Downtown", None),
    ],
)
def test_staff_name_customers_with_few_words(text, name):
    assert slots(text, role="staff").customer_name == name
    assert slots(text).customer_name is None


def test_a_name_may_follow_a_word_of_consent():
    assert slots("alright then. Kim Osei, kim@example.org", asking="contact").customer_name == "Kim Osei"


def test_a_neighbouring_word_does_not_hide_a_room_or_an_end():
    assert slots("会议室3星期五上午有空吗").room_id == slots("会议室3周五").room_id == "room-3"
    assert heard("Thursday 2 to 4 again") == "07 14:00 → 07 16:00"
