from datetime import datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from frontdesk.domain.business import Business, Location, Room
from frontdesk.domain.slots import Slots
from frontdesk.testing import request
from frontdesk.understanding.chat.forms import SLOTS, ReadingForm
from frontdesk.understanding.chat.grounding import ground
from frontdesk.understanding.chat.interpretation import interpret
from frontdesk.understanding.reader import Situation

BUSINESS = Business(
    locations=(Location(id="north", name="Harbour Street"), Location(id="south", name="Mill Street")),
    rooms=(Room(id="room-1", name="Room 1", seats=4), Room(id="room-2", name="Room 2", seats=8)),
)
MONDAY = Situation(datetime(2027, 1, 4, 9), BUSINESS)


def slots(text, language="en", **said):
    form = ReadingForm.model_validate({"language": language, "requests": [request("book_room", **said)]})
    return interpret(form, text, MONDAY).slots


@pytest.mark.parametrize(
    ("text", "invented"),
    [
        ("The service was terrible. My order took 30 minutes.", {"rating": 1, "customer_name": "Tom"}),
        ("I waited 5 minutes", {"rating": 5}),
        ("等了五分钟", {"rating": 5}),
        ("Samantha served us well", {"customer_name": "Sam"}),
        ("I loved the latte", {"customer_name": "latte"}),
        ("Great latte", {"customer_name": "Great latte"}),
        ("the latte was great", {"customer_name": "latte"}),
        ("Reach me at jimbob@example.org", {"email": "bob@example.org"}),
        ("Change my e-mail", {"new_email": "me@example.org", "new_account_status": "disabled"}),
        ("Call 020 7946 0958", {"phone": "020 7946 0959", "customer_id": 20}),
        ("Show customer 12", {"customer_id": 2, "ticket_id": 12}),
        ("Cancel my booking", {"booking_id": "BK-7F3A", "choice": 1}),
        ("Cancel my booking", {"booking_id": "booking"}),
        ("I need a room", {"day": "2027-01-05", "start": "09:00", "minutes": 60, "part_of_day": "morning"}),
        ("I need a room", {"room_id": "room-1", "location": "north", "people": 2}),
        ("A room tomorrow at 2", {"people": 2, "room_id": "room-2", "end": "15:00"}),
        ("周三要个会议室", {"people": 3, "start": "15:00"}),
        ("The penthouse, please", {"room_id": "penthouse"}),
        ("List customers", {"account_status": "active", "with_open_tickets": "true", "max_results": 10}),
        ("Analyze", {"first_day": "2027-01-01", "last_day": "2027-01-02"}),
    ],
)
def test_a_model_cannot_invent_a_slot(text, invented):
    assert slots(text, **invented) == slots(text)


@pytest.mark.parametrize(
    ("text", "slot", "said", "value"),
    [
        ("Put it under Oluwaseun", "customer_name", "oluwaseun", "Oluwaseun"),
        ("写欧阳娜就行", "customer_name", "欧阳娜", "欧阳娜"),
        ("ａｎｎ@example.org", "email", "Ann@example.org", "ann@example.org"),
        ("Ring 020 7946 0958", "phone", "02079460958", "020 7946 0958"),
        ("I'd give it a four", "rating", "4", 4),
        ("Our twelve trustees are coming", "people", "12", 12),
        ("The harbour one", "location", "north", "north"),
    ],
)
def test_a_model_fills_what_the_grammar_missed(text, slot, said, value):
    assert getattr(ground([(slot, said)], Slots(), text, MONDAY, foreign=False), slot) == value


def test_the_grammar_fills_and_corrects_a_weak_model():
    heard = slots("Room 2 tomorrow from 2pm to 3:30pm", day="2024-03-06", end="15:00")
    assert (heard.room_id, heard.start_time, heard.end_time) == (
        "room-2",
        "2027-01-05 14:00:00",
        "2027-01-05 15:30:00",
    )


def test_a_models_parts_go_through_the_one_resolver():
    heard = slots("A room on Easter Monday at 2 for an hour", start="2:00?")
    assert heard.start_time.endswith("14:00:00")
    heard = slots("Une salle demain à 2h pour une heure", "fr", day="2027-01-05", start="2:00?", minutes=60)
    assert (heard.start_time, heard.end_time) == ("2027-01-05 14:00:00", "2027-01-05 15:00:00")


@pytest.mark.parametrize(
    ("text", "language", "said", "rating"),
    [
        ("Très bon café, cinq étoiles", "fr", 5, 5),
        ("Comida fría, 4 de 10", "es", 2, 2),
        ("おいしかった。星4つです", "ja", 4, 4),
        ("Très bon café, cinq étoiles", "fr", 4, None),
        ("Ich habe 5 Minuten gewartet", "de", 5, None),
    ],
)
def test_a_rating_in_another_language_needs_its_words(text, language, said, rating):
    assert slots(text, language, rating=said).rating == rating


VALUES = st.sampled_from(["0", "-1", "5", "24:59", "0001-01-01", "2027-02-30", "2027-01-05", "food:", "²"])


@given(st.lists(st.tuples(st.sampled_from(SLOTS), VALUES | st.text(max_size=8))), st.booleans())
def test_whatever_a_model_says_the_slots_are_valid(pairs, foreign):
    heard = ground(pairs, Slots(), "5 stars on Monday at noon", MONDAY, foreign=foreign)
    assert Slots.model_validate(heard.model_dump()) == heard
