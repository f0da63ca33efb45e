from dataclasses import replace
from datetime import datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from frontdesk.domain.business import Business
from frontdesk.understanding.answers import is_undecided, opening_answer, read_answer
from frontdesk.understanding.reader import Situation


def waiting(job: str | None = "book_room", asking: str | None = "approval") -> Situation:
    return Situation(datetime(2027, 1, 4, 10), Business(), job=job, asking=asking)


@pytest.mark.parametrize(
    "text",
    [
        *(
            "yes",
            "Yes please, book it",
            "OK!",
            "ｙｅｓ",
            "yesss",
            "That’s fine, thanks",
            "no problem",
            "👍🏽",
        ),
        *("好的", "好的，谢谢", "确认", "嗯嗯可以", "没问题", "ok 好的", "那就订吧"),
    ],
)
def test_a_plain_yes_is_a_yes(text: str) -> None:
    assert read_answer(text, waiting()) == "yes"


@pytest.mark.parametrize(
    "text",
    [
        *("yes, but at 4", "yes 4", "ok?", "ok...", "yes, no", "not sure", "yes if it is free", "yeah right"),
        *("ok wait", "yes 👎", "don't book it", "of course not", "no, book it", "yesterday", "thanks", ""),
        *("please", "ok, cancel it", "I said yes to the other one", "that's not correct", "good morning"),
        *(
            "好的，改成4点",
            "好吗",
            "可以吗",
            "好不好",
            "是不是",
            "不确定",
            "不太好",
            "好贵",
            "嗯……",
            "行？",
            "你好",
        ),
    ],
)
def test_anything_changed_or_doubted_is_no_yes(text: str) -> None:
    assert read_answer(text, waiting()) != "yes"


@given(st.sampled_from(["yes", "ok", "好的"]), st.text(max_size=20), st.integers(0, 99))
def test_a_yes_with_a_number_in_it_approves_nothing(yes: str, words: str, number: int) -> None:
    assert read_answer(f"{yes} {words} {number}", waiting()) is None


@pytest.mark.parametrize("text", ["no", "No thanks", "nope, don't book it", "不用了，谢谢", "不行"])
def test_a_no(text: str) -> None:
    assert read_answer(text, waiting()) == "no"


@pytest.mark.parametrize("text", ["never mind", "ok, forget it", "cancel it", "算了", "不订了", "取消吧"])
def test_never_mind(text: str) -> None:
    assert read_answer(text, waiting()) == "never_mind"


def test_cancel_it_depends_on_what_waits() -> None:
    assert read_answer("cancel it", waiting("book_room")) == "never_mind"
    assert read_answer("cancel it", waiting("cancel_booking")) == "yes"
    assert read_answer("cancel it", waiting("book_room", None)) is None


@pytest.mark.parametrize("text", ["cancel", "取消"])
def test_a_bare_cancel_neither_approves_nor_drops_a_cancellation(text: str) -> None:
    assert is_undecided(text, waiting("cancel_booking"))


def test_one_jobs_go_ahead_does_not_approve_another() -> None:
    assert read_answer("book it", waiting("cancel_booking")) is None


def test_praise_is_a_yes_only_to_a_proposal() -> None:
    assert read_answer("great", waiting()) == "yes"
    assert read_answer("great", waiting("give_feedback", "text")) is None


def test_an_answer_may_open_a_longer_message() -> None:
    assert opening_answer("no thanks, show my tickets", waiting()) == ("no", "show my tickets")
    assert opening_answer("yes and show my tickets", waiting()) == ("yes", "and show my tickets")
    assert opening_answer("no rooms today?", waiting()) == (None, "no rooms today?")


@pytest.mark.parametrize(
    ("text", "to_cancel", "to_order"),
    [
        ("yes cancel it", "yes", "never_mind"),
        ("确定取消", "yes", "never_mind"),
        ("Sí, cancélalo", "yes", "never_mind"),
        ("cancel it", None, "never_mind"),
        ("cancel my booking", None, None),
        ("ja passt", "yes", "yes"),
        ("pode reservar sim", None, "yes"),
    ],
)
def test_cancel_takes_its_sense_from_what_is_proposed(text, to_cancel, to_order):
    asked = [
        replace(waiting("use_tools"), question=f"{verb} order 7. Go ahead?") for verb in ("Cancel", "Place")
    ]
    assert [read_answer(text, each) for each in asked] == [to_cancel, to_order]
