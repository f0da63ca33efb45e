from datetime import datetime

import pytest

from evals.slots import BUSINESS
from frontdesk.domain.business import Business
from frontdesk.understanding.reader import Situation
from frontdesk.understanding.slots import read_slots

NOW = datetime(2027, 1, 4, 10, 0)


def slots(text, asking=None, business=BUSINESS):
    read = read_slots(text, Situation(NOW, business, asking=asking))
    return read.model_dump(exclude_none=True, exclude={"when", "period", "booked_for"})


@pytest.mark.parametrize(
    ("text", "rating"),
    [
        ("4/5", 4),
        ("two stars", 2),
        ("8 out of 10", 4),
        ("五星", 5),
        ("⭐⭐⭐", 3),
        ("★★☆☆☆", 2),
        ("满分10分我给6分", 3),
        ("Food 4 stars, overall 3 stars", 3),
        ("Visited on Monday, 4/5", 4),
        ("It took 30 minutes", None),
        ("Book it on 4/5 at 3pm", None),
        ("3 out of 5 dishes were cold", None),
        ("十分满意，星期五再来", None),
    ],
)
def test_ratings(text, rating):
    assert slots(text).get("rating") == rating


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("Hi, I'm Sarah. I loved it", "Sarah"),
        ("im mike and it was cold", "Mike"),
        ("I'm José Álvarez from Acme", "José Álvarez"),
        ("I'm Xiaoming", "Xiaoming"),
        ("I'm April, book a room", "April"),
        ("我是小王", "小王"),
        ("我叫王明想订会议室", "王明"),
        ("I'm disappointed", None),
        ("I'M VERY UPSET", None),
        ("I'm Sarah's friend", None),
        ("This is Starbucks quality", None),
        ("我是高级会员", None),
        ("我叫的外卖送错了", None),
        ("帮我叫辆出租车", None),
    ],
)
def test_names(text, name):
    assert slots(text).get("customer_name") == name


@pytest.mark.parametrize(
    ("text", "people"),
    [
        ("a room for 4 at 2 for 2 hours", 4),
        ("4 to 6 people", 6),
        ("me and 3 colleagues", 4),
        ("2 adults and 2 kids", 4),
        ("for 4 people and I need a projector", 4),
        ("not 4 people, 6 people", 6),
        ("我们五个人", 5),
        ("a room for 2 hours", None),
    ],
)
def test_head_counts(text, people):
    assert slots(text).get("people") == people


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Room 2 at Riverside", {"room_id": "room-2", "location": "riverside"}),
        ("河畔店的２号会议室", {"room_id": "room-2", "location": "riverside"}),
        ("the garden room at Riversdie", {"room_id": "garden", "location": "riverside"}),
        ("not room 1, room 2", {"room_id": "room-2", "unwanted_rooms": ["room-1"]}),
        ("Room 9", {"room_id": "room-9"}),
        ("I prefer Olive Garden", {}),
        ("会议室1点到3点", {"start_time": "2027-01-04 13:00:00", "end_time": "2027-01-04 15:00:00"}),
        ("cancel bk-7f3k9q", {"booking_id": "BK-7F3K9Q"}),
        ("the first one", {"choice": 1}),
        ("第二个", {"choice": 2}),
        ("I need help with billing, customer ID 2", {"customer_id": 2}),
        ("Any news on ticket #12?", {"ticket_id": 12}),
        ("My order 48213377 never came", {}),
        ("List five active customers", {"max_results": 5, "account_status": "active"}),
        ("哪些客户有未解决的工单", {"with_open_tickets": True}),
        ("Disable customer 7", {"customer_id": 7, "updates": {"account_status": "disabled"}}),
        ("Don't close my account", {}),
        ("Change my e-mail from a@x.org to b@x.org", {"email": "b@x.org", "updates": {"email": "b@x.org"}}),
        ("Write to me at a@x.org.", {"email": "a@x.org"}),
        ("update my e-mail and show my tickets", {"field": "email"}),
        ("I was charged twice", {"priority_level": "high"}),
        ("It's not urgent", {"priority_level": "low"}),
    ],
)
def test_other_slots(text, expected):
    assert slots(text) == expected


@pytest.mark.parametrize(
    ("asking", "text", "expected"),
    [
        (None, "3", {}),
        ("people", "3", {"people": 3}),
        ("start", "3", {"start_time": "2027-01-04 15:00:00"}),
        ("end", "3", {"end_time": "2027-01-04 15:00:00"}),
        ("choice", "3", {"choice": 3}),
        ("customer_id", "3", {"customer_id": 3}),
        ("contact", "Ann Lee, 555 0100", {"customer_name": "Ann Lee", "phone": "555 0100"}),
        ("contact", "张伟 13912345678", {"customer_name": "张伟", "phone": "13912345678"}),
        ("contact", "why do you need that", {}),
        ("field", "my phone", {"field": "phone"}),
        ("email", "b@x.org", {"email": "b@x.org", "updates": {"email": "b@x.org"}}),
        ("email", "bob@example", {"updates": {"email": "bob@example"}}),
        ("name", "Robert King", {"updates": {"name": "Robert King"}}),
        ("account_status", "停用", {"updates": {"account_status": "disabled"}}),
    ],
)
def test_a_bare_answer_is_read_by_the_question(asking, text, expected):
    assert slots(text, asking) == expected


def test_a_room_is_heard_when_the_business_lists_none():
    assert slots("Book Room 2", business=Business()) == {"room_id": "room-2"}


def test_the_named_location_settles_the_room_and_the_hour():
    business = Business.model_validate(
        {
            "locations": [
                {"id": "a", "name": "Harbour"},
                {"id": "b", "name": "Station", "hours": "06:00-12:00"},
            ],
            "rooms": [{"id": f"{at}1", "name": "Room 1", "location": at, "seats": 4} for at in "ab"],
        }
    )
    read = slots("Room 1 at Station tomorrow at 7", business=business)
    assert read == {"location": "b", "room_id": "b1", "start_time": "2027-01-05 07:00:00"}
