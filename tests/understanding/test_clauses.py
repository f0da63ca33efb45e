import pytest

from frontdesk.understanding.clauses import clauses
from frontdesk.understanding.opinion_words import Lexicon, normalise

LEXICON = Lexicon.read()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Nice cake, but slow.", ["Nice cake", "slow."]),
        ("Mr. Lee paid $1,200.50", ["Mr. Lee paid $1,200.50"]),
        ("Nothing but praise", ["Nothing but praise"]),
        ("Great fish and chips", ["Great fish and chips"]),
        ("Great coffee and rude staff", ["Great coffee", "and rude staff"]),
        ("Never a bad meal here or a rude waiter", ["Never a bad meal here or a rude waiter"]),
        ("好吃 就是贵。不过很快！", ["好吃", "贵。", "很快!"]),
        ("...", []),
    ],
)
def test_a_text_is_cut_between_remarks(text: str, expected: list[str]) -> None:
    assert [each.text for each in clauses(normalise(text), LEXICON)] == expected


def test_but_stresses_a_clause_and_although_plays_one_down() -> None:
    found = clauses("Although small, it is nice but loud. We left.", LEXICON)
    assert [(each.sentence, each.weight) for each in found] == [(0, 0.5), (0, 1), (0, 2), (1, 1)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("not very good", [True]),
        ("no, good", [False]),
        ("not only good", [False]),
        ("wasn’t recommended", [True]),
        ("不错", [False]),
        ("不太好吃", [True]),
        ("你好", []),
    ],
)
def test_praise_is_found_with_its_negation(text: str, expected: list[bool]) -> None:
    assert [word.negated for word in LEXICON.find(normalise(text)) if "positive" in word.tags] == expected
