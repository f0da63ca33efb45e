import random
from pathlib import Path

import numpy as np
import pytest
import tokenizers

from frontdesk.domain.errors import SetupError
from frontdesk.understanding import encoder_files
from frontdesk.understanding.encoder import Encoder
from frontdesk.understanding.tokenizer import Tokenizer
from frontdesk.understanding.vectors import DIMENSIONS


@pytest.fixture(scope="module")
def shared() -> Encoder:
    return Encoder()


@pytest.fixture
def private(tmp_path: Path) -> Encoder:
    """The machine's model, with an empty cache of vectors."""
    (tmp_path / encoder_files.FOLDER).symlink_to(encoder_files.prepare(Encoder().cache_dir))
    return Encoder(tmp_path)


def test_a_translation_lies_closer_than_another_subject(shared: Encoder) -> None:
    english, chinese, other = shared.encode(["The coffee is cold", "咖啡是凉的", "Book a room"])
    assert english @ chinese > 0.7 > english @ other


def test_every_text_gets_a_unit_vector_in_its_own_row(shared: Encoder) -> None:
    texts = ["word " * 5000, "", "\x00\ud800", *(f"table {number}" for number in range(40)), "tea"]
    vectors = shared.encode(texts)
    assert np.linalg.norm(vectors, axis=1) == pytest.approx(1, abs=1e-4)
    assert vectors[-1] @ shared.encode(["tea"])[0] > 0.99
    assert shared.encode([]).shape == (0, DIMENSIONS)


def test_text_is_split_as_the_models_own_tokenizer_splits_it(shared: Encoder) -> None:
    file = encoder_files.prepare(shared.cache_dir) / "tokenizer.json"
    ours, theirs = Tokenizer(file), tokenizers.Tokenizer.from_file(file).compile()
    chance, tokens = random.Random(0), sorted(theirs.get_vocab())
    texts = [
        *(
            "",
            " \r\n",
            "a <s> b<unk>x<mask>",
            "e\u0301 ❤️ ｶﾞ ㈱ ﬁ 𠀀𠀁",
            "a▁b\u3000c",
            "..... 000000 哈哈哈哈哈",
        ),
        "咖啡是凉的" * 400,
        *("".join(chance.choices(tokens, k=12)).replace("▁", " ") for _ in range(300)),
        *("".join(map(chr, chance.choices(range(1, 0x3100), k=20))) for _ in range(300)),
    ]
    assert [ours.encode(text) for text in texts] == [list(theirs.encode(text).ids) for text in texts]


def test_cached_sentences_need_no_model(private: Encoder) -> None:
    first = private.encode_cached(["tea", "cake", "tea"])
    (private.cache_dir / encoder_files.FOLDER).unlink()
    (private.cache_dir / encoder_files.FOLDER).mkdir()
    for name in encoder_files.CONVERTED_FILES:
        (private.cache_dir / encoder_files.FOLDER / name).touch()
    later = Encoder(private.cache_dir)
    assert np.array_equal(later.encode_cached(["cake", "tea"]), first[1:])
    with pytest.raises(SetupError, match="Delete that folder"):
        later.load()


def test_a_damaged_cache_of_vectors_is_passed_over(private: Encoder) -> None:
    (private.cache_dir / f"{encoder_files.FOLDER}.vectors").write_text("not a database" * 20)
    assert private.encode_cached(["tea"]).shape == (1, DIMENSIONS)
