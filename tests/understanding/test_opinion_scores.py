from typing import cast

from evals import opinions
from evals.scores import CASES, read_items
from frontdesk.domain.business import Business
from frontdesk.domain.slots import Opinion
from frontdesk.understanding.encoder import Encoder
from frontdesk.understanding.opinion_examples import examples
from frontdesk.understanding.opinions import OpinionReader
from frontdesk.understanding.reader import Understanding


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
