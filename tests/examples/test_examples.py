"""The programs in examples/, run as their first lines say."""

import subprocess
import sys
from pathlib import Path

import httpx
import pytest
from streamlit.testing.v1 import AppTest

from frontdesk.domain.errors import SetupError
from frontdesk.service.jobs import jobs_of
from frontdesk.settings import Settings
from tests.desk import STAFF_KEY

EXAMPLES = Path(__file__).parents[2] / "examples"

pytestmark = pytest.mark.xdist_group("examples")


def booked_hours(server):
    staff = {"Authorization": f"Bearer {STAFF_KEY}"}
    listed = httpx.post(f"{server.url}/tools/rooms/list_bookings", json={}, headers=staff).json()
    return [each["start_time"][11:16] for each in listed["result"]["bookings"]]


@pytest.mark.parametrize(("hour", "typed"), [("09:00", "y"), ("11:00", "n")])
def test_the_streaming_client_books_only_what_is_allowed(server, hour, typed):
    command = [
        sys.executable,
        EXAMPLES / "streaming_client.py",
        server.url,
        f"Book a room tomorrow at {hour} for 1 hour",
    ]
    shown = subprocess.run(command, input=typed, capture_output=True, text=True, check=True).stdout
    assert "Allow? [y/N]" in shown
    assert (hour in booked_hours(server)) == (typed == "y")


def test_the_streamlit_page_allows_denies_and_forgets(server, monkeypatch):
    monkeypatch.setenv("FRONTDESK_URL", server.url)
    page = AppTest.from_file(EXAMPLES / "streamlit_page.py", default_timeout=60).run()

    def press(label):
        next(each for each in page.button if each.label == label).click().run()

    for hour, label in (("14:00", "Allow"), ("16:00", "Deny")):
        page.chat_input[0].set_value(f"Book a room tomorrow at {hour} for 1 hour").run()
        press(label)
    assert {"14:00", "16:00"} & set(booked_hours(server)) == {"14:00"}
    page.chat_input[0].set_value("Remember that I take oat milk").run()
    assert ["oat milk" in each.value for each in page.sidebar.text] == [True]
    press("Forget")
    assert not page.sidebar.text and not page.exception


@pytest.mark.parametrize("answer", ["next Saturday, about forty of us", "June 3, 40 guests"])
async def test_a_custom_job_is_served_with_no_model(server, answer):
    async with server.client() as http:
        body = {"message": "Would you be able to provide lunch at our charity fundraiser?", "stream": False}
        asked = (await http.post("/chat", json=body)).json()
        assert asked["intents"] == ["catering"]
        body |= {"message": answer, "thread_id": asked["thread_id"]}
        [approval] = (await http.post("/chat", json=body)).json()["approvals"]
    assert "fundraiser" in approval["args"]["issue_description"]
    assert answer in approval["summary"]


async def test_a_custom_server_needs_only_its_entry(open_desk, tmp_path):
    orders = tmp_path / "orders.txt"
    entry = {"command": sys.executable, "args": [str(EXAMPLES / "bakery_server.py"), str(orders)]}
    desk = await open_desk(servers={"bakery": entry})
    proposed = await desk.staff.say('/call bakery.order_cake {"flavour": "lemon", "day": "2027-01-09"}')
    assert not orders.exists()
    await desk.staff.approve(proposed)
    assert "2027-01-09 lemon" in (await desk.staff.say("/call bakery.list_cake_orders"))["reply"]


@pytest.mark.parametrize(
    ("source", "named"),
    [
        (None, "does not exist"),
        ("import nothing_by_this_name", "ModuleNotFoundError"),
        ("x = 1", "defines no job"),
        ("@define_job(examples=list('abcde'))\ndef cake(job): ...", "needs a docstring"),
        ("@define_job(examples=['a'])\ndef cake(job): 'Cake.'", "5 example sentences"),
        ("@define_job(examples=list('abcde'))\ndef book_room(job): 'Mine.'", "already a job named book_room"),
    ],
)
def test_a_job_that_cannot_be_loaded_says_why(tmp_path, source, named):
    if source:
        (tmp_path / "job.py").write_text(f"from frontdesk import define_job\n{source}\n")
    with pytest.raises(SetupError, match=named):
        jobs_of(Settings(jobs=str(tmp_path / "job.py")))
