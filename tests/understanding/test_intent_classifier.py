import json
import re
from pathlib import Path

import pytest

from evals.scores import CASES
from frontdesk.domain.errors import SetupError
from frontdesk.jobs.built_in import built_in_jobs
from frontdesk.understanding.encoder import Encoder
from frontdesk.understanding.intent_classifier import IntentClassifier
from frontdesk.understanding.reader import Intent
from frontdesk.understanding.typos import Speller

FEW = {
    "book_room": Intent(
        name="book_room", description="", examples={"": ["book a room", "reserve a meeting room"]}
    ),
    "small_talk": Intent(
        name="small_talk", description="", kinds={"thanks": ""}, examples={"thanks": ["thank you"]}
    ),
}


@pytest.fixture(scope="module")
def encoder() -> Encoder:
    encoder = Encoder()
    encoder.load()
    return encoder


def heard(classifier: IntentClassifier, text: str) -> str:
    return classifier.rank([text])[0][0].intent


def test_one_sentence_of_the_owners_teaches_its_like_in_both_languages(encoder: Encoder) -> None:
    untaught = IntentClassifier(encoder, built_in_jobs(), {})
    taught = IntentClassifier(encoder, built_in_jobs(), {"support_request": ["My bike has a flat tyre"]})
    for text in ("the tyre on my bicycle is flat", "我的自行车轮胎没气了"):
        assert heard(untaught, text) != "support_request"
        assert heard(taught, text) == "support_request"
    assert heard(taught, "My coffee was flat and cold") == "give_feedback"


def test_the_owner_may_teach_one_kind(encoder: Encoder) -> None:
    [[best, *_]] = IntentClassifier(encoder, FEW, {"small_talk.thanks": ["ta muchly"]}).rank(["Ta muchly!"])
    assert (best.intent, best.kind) == ("small_talk", "thanks")


@pytest.mark.parametrize("name", ["book_rom", "book_room.later"])
def test_examples_for_no_intent_are_reported(encoder: Encoder, name: str) -> None:
    with pytest.raises(SetupError, match=f'"{name}".*book_room, small_talk'):
        IntentClassifier(encoder, FEW, {name: ["a room, please"]})


def test_a_damaged_cache_is_trained_afresh(
    encoder: Encoder, tmp_path: Path, monkeypatch: pytest.MonkeyPatch
) -> None:
    monkeypatch.setattr(encoder, "cache_dir", tmp_path)
    IntentClassifier(encoder, FEW, {})
    [kept] = (tmp_path / "intents").iterdir()
    kept.write_bytes(b"damaged")
    assert heard(IntentClassifier(encoder, FEW, {}), "I want to book a room") == "book_room"
    assert kept.read_bytes() != b"damaged"


def test_every_kind_that_has_examples_has_them_in_both_languages() -> None:
    for intent in built_in_jobs().values():
        for sentences in intent.examples.values():
            assert {bool(re.search("[一-鿿]", sentence)) for sentence in sentences} == {True, False}


def test_no_held_out_case_is_an_example() -> None:
    def letters(text: str) -> str:
        return re.sub(r"\W", "", text.lower())

    lines = [line for file in CASES.glob("intents*.jsonl") for line in file.read_text("utf-8").splitlines()]
    kinds = [sentences for intent in built_in_jobs().values() for sentences in intent.examples.values()]
    examples = {letters(sentence) for sentences in kinds for sentence in sentences} - {""}
    assert not examples & {letters(json.loads(line)["text"]) for line in lines}


def test_a_slip_in_a_common_word_is_mended_and_other_words_are_left() -> None:
    speller = Speller(["cancel my booking"] * 8)
    assert speller.mend("cancell my bokoing, i am cooking") == "cancel my booking, i am cooking"
