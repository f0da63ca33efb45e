from typing import cast

from domain.business import Business
from domain.slots import Opinion
from evals import opinions
from evals.scores import CASES, read_items
from language.encoder import Encoder
from language.opinion_examples import examples
from language.opinions import OpinionReader
from language.understanding import Understanding


class OpinionsOnly:
    def __init__(self) -> None:
        self._reader = OpinionReader(Encoder(), Business())

    async def opinion(self, text: str) -> Opinion:
        return self._reader.read(text)


async def test_the_projects_own_cases_are_read_well() -> None:
    scores = await opinions.score(cast(Understanding, OpinionsOnly()), None, split="tune", sample=None)
    assert len(scores) == 3
    for score in scores:
        assert score.value >= 0.85, score.misses


def test_no_case_is_a_training_sentence() -> None:
    cases = [*read_items(CASES / "opinions.jsonl", "tune"), *read_items(CASES / "opinions.jsonl", "report")]
    assert not {case["text"] for case in cases} & {each.text for each in examples()}
