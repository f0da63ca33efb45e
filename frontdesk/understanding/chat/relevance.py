"""Picks the few descriptions that matter to a request out of hundreds, in any language."""

import re
from collections import Counter
from collections.abc import Sequence

from frontdesk import locales
from frontdesk.understanding.encoder import Encoder

_CLAUSE_END = re.compile(r"[,;!?，。；！？\n]|\.\s|\b(?:and|then)\b|然后|并且?|再")
_ADDRESS = re.compile(r"https?://[!-~]+")
_FILE_NAME = re.compile(r"[\w-]{1,80}\.[a-z]{2,4}\b", re.ASCII)
_TOOL_WORDS = [
    pair for words in locales.tables("understanding/tool_words.toml").values() for pair in words.items()
]
_WORD = re.compile(r"[a-z]{3,}|[\u3400-\u9fff]{2}")
_STEM = 5
_MOST_CLAUSES = 6
_WEIGHT_OF_WORDS = 0.3


def most_relevant(encoder: Encoder, request: str, descriptions: Sequence[str], count: int) -> list[int]:
    """Blocks. Their places in the list. Each clause picks in turn, as a request often needs several tools."""
    if len(descriptions) <= count:
        return list(range(len(descriptions)))
    request = _FILE_NAME.sub(" file ", _ADDRESS.sub(" URL ", request))
    parts = [each for each in _CLAUSE_END.split(request) if len(each.strip()) > 1]
    clauses = [request, *parts][:_MOST_CLAUSES]
    scores = encoder.encode(clauses) @ encoder.encode_cached(descriptions).T
    words = [_stems(each) for each in descriptions]
    uses = Counter(word for each in words for word in each)
    for row, clause in enumerate(_stems(_in_tool_words(each)) for each in clauses):
        shared = [sum(uses[word] ** -0.5 for word in clause & each) for each in words]
        most = max(*shared, 1)
        scores[row] += [_WEIGHT_OF_WORDS * each / most for each in shared]
    return list(dict.fromkeys((-scores).argsort(axis=1).T.ravel().tolist()))[:count]


def _in_tool_words(clause: str) -> str:
    return " ".join(
        [clause, *(word for word, said in _TOOL_WORDS if any(each in clause.lower() for each in said))]
    )


def _stems(text: str) -> set[str]:
    return {word.removesuffix("s")[:_STEM] for word in _WORD.findall(text.lower())}
