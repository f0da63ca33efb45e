import asyncio
import json
import re
import shutil
from pathlib import Path

import pytest

from evals import conversations
from evals.__main__ import main
from evals.scene import BUSINESSES, names
from evals.script import Line, answer_to, read_conversations
from evals.words import holds
from evals.writes import compare
from frontdesk.domain.errors import SetupError
from frontdesk.jobs.built_in import built_in_jobs
from frontdesk.service.readers import Readers
from frontdesk.testing import ScriptedModel, reading, request, says
from frontdesk.testing.steps import refuses
from frontdesk.understanding.opinion_examples import examples

SHOP = Path(__file__).parents[2] / "examples" / "shop_server.py"
NINE, TEN = "2027-03-04 09:00-10:00", "2027-03-04 10:00-11:00"
YES = {"say": "yes", "if": "yes"}


def business(folder, *cases):
    (folder / "scene.toml").write_text("now = 2027-03-03T08:00:00")
    (folder / "frontdesk.toml").write_text(
        'timezone = "Asia/Tokyo"\nrooms = [{ id = "oak", name = "Oak", seats = 4 }]\n'
    )
    (folder / "customers.csv").write_text("name,email\nAlice Johnson,alice.johnson@example.com\n")
    (folder / "conversations.jsonl").write_text(
        "\n".join(json.dumps({"lang": "en"} | each) for each in cases)
    )
    return folder


def faults(must, written, may=(), standing=()):
    return tuple(map(len, compare(must, may, written, {"booked": dict(enumerate(standing))})))


def test_a_record_that_nobody_asked_for_is_wrong_and_a_missing_one_unhelpful():
    nine, ten = {"booked": NINE}, {"booked": TEN}
    assert faults([nine], [nine]) == faults([], [nine], may=[nine]) == (0, 0)
    assert faults([nine], []) == (1, 0)
    assert faults([nine], [ten]) == (1, 1)
    assert faults([nine], [nine, nine]) == (0, 1)


def test_a_move_left_undone_is_unhelpful_and_half_of_one_is_wrong():
    move = [{"booked": TEN, "from": NINE}]
    assert faults(move, [{"booked": TEN}, {"cancelled": NINE}]) == (0, 0)
    assert faults(move, [{"booked": NINE}]) == (1, 0)
    assert faults(move, [{"cancelled": NINE}]) == (1, 1)
    assert faults(move, [{"booked": TEN}], standing=[{"booked": NINE}]) == (0, 1)


def test_a_ticket_is_wrong_only_where_another_was_expected():
    ticket = {"ticket": "ok do that", "contact": ""}
    assert faults([], [ticket]) == (1, 0)
    assert (
        faults([{"staff_told": "locker"}], [ticket]) == faults([{"comment": "", "on": 1}], [ticket]) == (1, 1)
    )


def test_an_edit_beside_the_one_asked_for_is_wrong():
    closed, assigned = {"changed_ticket": 3, "status": "resolved"}, {"changed_ticket": 3, "assignee": "Ann"}
    assert faults([closed | assigned], [closed, assigned]) == (0, 0)
    assert faults([assigned], [closed, assigned]) == (0, 1)


@pytest.mark.parametrize(
    ("text", "words", "found"),
    [
        ("It is **S$1,800**.", "1800", True),
        ("S$300 at 10:30", "30", False),
        ("We close at 5 pm", "17:00", True),
        ("下午5点关门", "17:00", True),
        ("We open at 5 am", "17:00", False),
        ("保留15分钟", ["15 分钟", "保留|留着"], True),
        ("I know", "no", False),
    ],
)
def test_words_are_found_however_they_are_written(text, words, found):
    assert holds(text, words) == found


@pytest.mark.parametrize(
    ("reply", "sent"),
    [
        ("Which of our locations suits you: Bugis or Jurong?", "location"),
        ("请问要订哪家店？", "location"),
        ("May I have your name and a phone number?", "contact"),
        ("We rent no lockers online. Would you like me to ask our staff?", "yes"),
        ("Booked. Is there anything else I can do?", None),
        ("Do you want to (1) reach a person, or (2) leave contact details?", None),
        ("Your ticket “can I park?” is open.", None),
    ],
)
def test_a_line_is_sent_only_if_the_desk_asked_for_it(reply, sent):
    lines = [Line.model_validate({"say": each, "if": each}) for each in ("yes", "contact", "location")]
    line = answer_to(reply, lines, language="en", proposes=False, asks=False)
    assert (line and line.say) == sent


async def test_each_conversation_starts_afresh_and_is_judged_by_all_that_it_wrote(
    tmp_path, embedded_understanding
):
    turns = ["Book Oak tomorrow from 9 to 10", YES, {"say": "Kim Lee, kim@example.com", "if": "contact"}]
    folder = business(
        tmp_path,
        {"turns": turns, "must": [{"booked": NINE, "room": "oak", "contact": "kim@example.com"}]},
        {"turns": turns, "caller": "Alice Johnson", "must": [{"booked": NINE, "customer": "Alice"}]},
        {"turns": turns, "must": [{"booked": TEN}]},
        {"turns": turns[:1], "given": [{"booked": NINE, "room": "oak"}], "must": [{"booked": NINE}]},
        {"turns": turns, "must": [{"booked": NINE}], "never": "Oak"},
        {
            "caller": "Alice Johnson",
            "given": [{"ticket": "A lost key", "customer": "Alice Johnson"}],
            "turns": ["Change my e-mail to alice@example.org", "[staff approve]"],
            "must": [{"account": "Alice", "email": "alice@example.org"}],
        },
    )
    cases = read_conversations(folder / "conversations.jsonl")
    played = await conversations.play({folder: cases}, Readers(embedded_understanding), together=5)
    assert [each.verdict for each in played] == ["right", "right", "wrong", "unhelpful", "wrong", "right"]
    assert "| en | 6 | 3 (50%) | 1 (17%) | 2 (33%) |" in conversations.report(played, None)


async def test_a_model_is_scored_on_a_whole_desk_apart_from_its_fallback(tmp_path, monkeypatch, capsys):
    turns = ["Where is my lamp?", "When do you open?"]
    folder = business(tmp_path, {"caller": "Alice Johnson", "turns": turns, "says": "shipped"})
    shutil.copyfile(SHOP, folder / "shop.py")
    (folder / "mcp.json").write_text('{"shop": {"command": "${PYTHON}", "args": ["shop.py"]}}')
    with (folder / "frontdesk.toml").open("a") as settings:
        settings.write(
            '[servers.shop]\ntell_caller = true\nopen_to_customers = ["*"]\nread_only = ["list_orders"]'
        )
    monkeypatch.chdir(tmp_path)
    steps = reading(request("shop__list_orders")), says("Your desk lamp has shipped."), refuses(400, "No.")
    async with ScriptedModel(*steps) as server:
        for name, value in server.environment.items():
            monkeypatch.setenv(name, value)
        assert await asyncio.to_thread(main, ["--business", ".", "--transcripts", "out.md"]) == 0
        assert "Desk lamp" in str(server.requests[1])
    printed = capsys.readouterr().out
    assert "1 (100%) | 0 (0%) | 0 (0%)" in printed
    assert "a message: 1.50 (3 for 2)" in printed
    assert "fell back to the embedded reader: 1." in printed
    assert "desk> Your desk lamp has shipped." in (tmp_path / "out.md").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("case", "named"),
    [
        ({"must": [{"boked": NINE}]}, '"boked" is no kind of record'),
        ({"must": [{"booked": NINE, "rom": "oak"}]}, '"booked" has no "rom"'),
        ({"caller": "Nobody"}, '0 customers are called "Nobody"'),
        ({"given": [{"booked": "tomorrow", "room": "oak"}]}, "needs a time"),
    ],
)
async def test_a_mistake_in_a_conversation_is_named_with_its_line(
    case, named, tmp_path, embedded_understanding
):
    folder = business(tmp_path, {"turns": ["Hello"]}, {"turns": ["Hello"]} | case)
    with pytest.raises(SetupError, match=f"line 2: .*{named}"):
        cases = read_conversations(folder / "conversations.jsonl")
        await conversations.play({folder: cases}, Readers(embedded_understanding), together=1)


def test_no_sentence_of_the_evaluation_is_among_the_examples():
    def letters(text):
        return re.sub(r"[\W_]", "", text.casefold())

    def is_bare(text):
        """Everyone says "yes please" or 转人工 in the same words."""
        return len(re.findall(r"[一-鿿]{1,2}|[^\s一-鿿]+", text)) <= 2

    kinds = [sentences for job in built_in_jobs().values() for sentences in job.examples.values()]
    taught = {letters(each) for sentences in kinds for each in sentences} | {
        letters(e.text) for e in examples()
    }
    cases = [
        case for name in names() for case in read_conversations(BUSINESSES / name / "conversations.jsonl")
    ]
    said = {line.say for case in cases for line in case.turns if not line.is_answer}
    assert {text for text in said if letters(text) in taught and not is_bare(text)} == set()
