"""Weighs the verdicts on a text's clauses into one opinion."""

from collections.abc import Mapping, Sequence
from itertools import chain

import numpy as np

from frontdesk.domain.slots import Opinion
from frontdesk.understanding.classifier import Matrix
from frontdesk.understanding.clauses import Clause, clauses
from frontdesk.understanding.encoder import Encoder
from frontdesk.understanding.opinion_model import SENTIMENTS, OpinionModel, Verdicts
from frontdesk.understanding.opinion_words import Lexicon, normalise

_OPINION = 0.4
_OPINION_IN_A_REQUEST = 0.7
"""A text that asks for something must show more plainly that it also judges."""
_TOPIC = 0.4
_NEW_TOPIC = 0.75
"""What a clause needs to change the subject without naming the new one."""
_WHOLE_TEXT = 0.3
"""The least say that the whole text has against its clauses. The encoder blurs a long one."""
_MAX_CHARACTERS = 10_000


class Weigher:
    def __init__(self, encoder: Encoder, own_topics: Mapping[str, Sequence[str]]) -> None:
        self._lexicon = Lexicon.read()
        self._model = OpinionModel(encoder, self._lexicon, own_topics)

    def opinions(self, texts: Sequence[str]) -> list[Opinion]:
        texts = [normalise(text[:_MAX_CHARACTERS]).strip() for text in texts]
        split = {text: parts for text in dict.fromkeys(texts) if (parts := clauses(text, self._lexicon))}
        # The whole text is the first passage, and for a single clause the only one.
        passages = {
            text: [text, *(part.text for part in parts)] if len(parts) > 1 else [text]
            for text, parts in split.items()
        }
        rows = {passage: row for row, passage in enumerate(dict.fromkeys(chain(*passages.values())))}
        opinions = {}
        if rows:
            verdicts = self._model.judge(list(rows))
            for text, parts in split.items():
                opinions[text] = self._weigh(text, parts, verdicts[[rows[each] for each in passages[text]]])
        return [opinions.get(text) or Opinion(sentiment="neutral", confidence=1) for text in texts]

    def _weigh(self, text: str, parts: Sequence[Clause], verdicts: Verdicts) -> Opinion:
        whole, each = verdicts[:1], verdicts[-len(parts) :]

        opinionated = float(verdicts.opinionated.max())
        asks = any("request" in word.tags for word in self._lexicon.find(text))
        if opinionated < (_OPINION_IN_A_REQUEST if asks else _OPINION):
            return Opinion(sentiment="neutral", confidence=round(1 - opinionated, 3))

        weights = np.array([part.weight for part in parts], np.float32)
        share = max(1 / len(parts), _WHOLE_TEXT)
        overall = share * whole.sentiments[0] + (1 - share) * _pooled(each, weights)
        # A clause may only name a topic, and leave the verdict to the next.
        weights[[not part.judges for part in parts]] *= 0.4
        return Opinion(
            sentiment=SENTIMENTS[overall.argmax()],
            confidence=round(float(overall.max()), 3),
            topics={
                topic: SENTIMENTS[_pooled(each, weights * about).argmax()]
                for topic, about in _mentions(whole, each, parts).items()
            },
        )


def _mentions(whole: Verdicts, each: Verdicts, parts: Sequence[Clause]) -> dict[str, Matrix]:
    """For each topic that the text speaks of, how much each clause is about it."""
    # An aside, such as "we came with friends from work", has a topic only by naming it.
    relevant = (each.opinionated >= _OPINION) | np.array([part.names_topic for part in parts])
    about = {topic: chances * (chances >= _TOPIC) * relevant for topic, chances in each.topics.items()}
    for row in range(1, len(parts)):
        # As in "I had the soup. Awful.", a clause with no clear topic carries on the one before it.
        follows = parts[row].sentence == parts[row - 1].sentence or not parts[row - 1].judges
        clear = _TOPIC if parts[row].names_topic else _NEW_TOPIC
        if (
            follows
            and any(shares[row - 1] for shares in about.values())
            and all(shares[row] < clear for shares in about.values())
        ):
            for shares in about.values():
                shares[row] = shares[row - 1] / 2
    return {
        topic: shares if shares.any() else each.topics[topic]
        for topic, shares in about.items()
        if shares.any() or (whole.topics[topic][0] >= _TOPIC and whole.opinionated[0] >= _OPINION)
    }


def _pooled(verdicts: Verdicts, weights: Matrix) -> Matrix:
    """A mean in which plain statements count for little, and a complaint for twice as much as praise."""
    blame = verdicts.sentiments[:, SENTIMENTS.index("negative")]
    shares = weights * verdicts.opinionated * (1 + blame) + 1e-9
    pooled: Matrix = shares @ verdicts.sentiments / shares.sum()
    return pooled
