import asyncio
import json
import re
import socket
from datetime import date, timedelta
from pathlib import Path

import httpx
import pytest

from frontdesk.testing import ScriptedModel, reading, request
from tests.holdings import sample_at

NOT_FOR_A_BOOKING = """
    a2a ag_ui alembic apprise cryptography ctranslate2 google.protobuf huggingface_hub jinja2 jwt mako mammoth
    markdown_it numpy openpyxl pdfplumber psycopg pygments rich rjieba scipy segno sklearn tokenizers tomlkit
"""


def test_a_first_start_prints_a_link_and_a_curl_line_that_work(shell):
    del shell.environment["FRONTDESK_STAFF_KEY"]
    shell.environment["FRONTDESK_RATE_LIMIT"] = "3"
    with (
        shell.serve("--demo", "--verbose") as server,
        httpx.Client(base_url=server.url, trust_env=False) as http,
    ):
        key, body = re.search(r"/console#key=(\S+)", server.log)[1], re.search(r"-d '(.*)'", server.log)[1]
        assert http.get("/tools", headers={"Authorization": f"Bearer {key}"}).status_code == 200

        def send(forwarded):
            return http.post("/chat", json=json.loads(body), headers={"X-Forwarded-For": forwarded})

        # A client can put what it likes before the address that the proxy adds.
        answers = [send(f"10.0.0.{number}, 203.0.113.7") for number in range(4)]
        assert [each.status_code for each in answers] == [200, 200, 200, 429]
        assert send("203.0.113.8").json()["status"] == "needs_approval"

        token = shell.output("token", "--customer", "2").strip()
        lines = "I was charged twice\nallow\n"
        assert "opened ticket" in shell.output("chat", "--url", server.url, "--token", token, lines=lines)
        tickets = [json.loads(line) for line in shell.output("export", "tickets").splitlines()]
        assert (len(tickets), tickets[-1]["customer_id"]) == (15, 2)
        assert "Leave out --thread" in shell.error("chat", "--url", server.url, "--thread", "zz")
        assert "no customer 99" in shell.error("token", "--customer", "99")
        assert server.stop() == 0
    assert "rooms.list_idle_meeting_rooms: done" in server.log
    assert server.log.count(key) == 1 and answers[0].json()["thread_id"] not in server.log


async def test_with_a_chat_model_a_start_and_a_booking_import_no_heavy_library_that_they_do_not_use(shell):
    sample_at(shell.data)
    async with ScriptedModel(
        reading(
            request("book_room", when={"day": date.today() + timedelta(2), "start": "09:00", "minutes": 60})
        )
    ) as model:
        shell.environment |= model.environment | {"PYTHONPROFILEIMPORTTIME": "1"}
        server = shell.serve()
        await asyncio.to_thread(server.start)
        try:
            async with server.client() as http:
                asked = {"message": "Book a room tomorrow from 9 to 10", "stream": False}
                turn = (await http.post("/chat", json=asked)).json()
        finally:
            server.kill()
    imported = set(re.findall(r"(?m)^import time:.*\| +([\w.]+)$", server.log))
    assert turn["status"] == "needs_approval" and "openai" in imported
    assert imported.intersection(NOT_FOR_A_BOOKING.split()) == set()


def test_a_real_business_starts_from_init_and_demo_leaves_it_alone(shell):
    shell.output("init")
    assert "already exists" in shell.error("init")
    with (shell.data / "frontdesk.toml").open("a", encoding="utf-8") as file:
        file.write('[[rooms]]\nid = "attic"\nname = "The Attic"\nseats = 6')
    chat = shell.output(
        "chat", lines="Book a room tomorrow from 9 to 10\nd\nBook a room tomorrow from 2pm to 3pm\na\n"
    )
    assert "intent_router → extract" in chat and chat.count("Allow or Deny?") == 2
    with shell.serve("--demo") as server:
        assert "sample was not added" in server.log
    [booking] = map(json.loads, shell.output("export", "bookings").splitlines())
    assert (booking["room_id"], booking["start_time"][11:]) == ("attic", "14:00:00")
    assert shell.output("export", "customers") == ""


def test_the_tour_plays_to_its_end_and_keeps_nothing(shell):
    played = shell.output("tour")
    for shown in (
        "Thank you, Sarah",
        "已订好",
        "Bob Martinez",
        "opened ticket",
        "bob@example.org for Bob",
        "Recommendations",
    ):
        assert shown in played
    assert list(shell.folder.iterdir()) == []


def test_understand_needs_no_folder_and_answers_line_for_line(shell):
    lines = '{"text": "帮我订明天下午3点到4点半的会议室", "now": "2027-01-04 10:00:00"}\r\n'
    lines += '\r\nnonsense\r\n{"text": "Cold coffee, 2/5"}\r\n{"text": "Can you cater our wedding?"}'
    shell.environment["FRONTDESK_JOBS"] = str(Path(__file__).parents[2] / "examples" / "catering.py")
    done = shell.run("understand", lines=lines.encode("utf-16"))
    booking, bad, review, own_job = map(json.loads, done.stdout.splitlines())
    assert (booking["language"], booking["intents"]) == ("zh", ["book_room"])
    assert (booking["slots"]["start_time"], booking["slots"]["end_time"]) == (
        "2027-01-05 15:00:00",
        "2027-01-05 16:30:00",
    )
    assert (review["slots"]["rating"], review["slots"]["sentiment"]) == (2, "negative")
    assert own_job["intents"] == ["catering"]
    assert bad["error"].startswith("line 3") and done.returncode == 1 and "line 3" in done.stderr
    assert list(shell.folder.iterdir()) == []


def test_a_port_in_use_gets_one_line(shell):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "already in use" in shell.error("serve", "--demo", "--port", taken.getsockname()[1])
    assert not shell.data.exists()


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("FRONTDESK_PUBLIC_URL=desk.example", 'PUBLIC_URL cannot be "desk.example": write it as https://'),
        ("\nwhat is this", ".env, line 2"),
    ],
)
def test_a_mistake_in_the_settings_gets_one_line(shell, line, cause):
    (shell.folder / ".env").write_text(line, encoding="utf-8-sig")
    assert cause in shell.error("export", "tickets")
