"""A message's clauses, and those of them that say what is not wanted."""

import re

from frontdesk.understanding.grammar import Grammar
from frontdesk.understanding.phrases import cue_pattern, is_question, plain

DIALOGUE = Grammar("dialogue")

MOST_CLAUSES = 8
"""A message with more is one story."""

_BREAK = re.compile(r"[。！？；，\n]+|[!?;,.]+(?=\s|[^\x00-\x7f])|(?<=[\u3400-\u9fff]) +(?=[\u3400-\u9fff])")
_EDGES = " \t\r\n,;，；。、"


def clauses_of(text: str) -> list[str]:
    """Joined again, they are the text. A joining word stays with the clause that it opens."""
    cuts = {found.end() for found in _BREAK.finditer(text)}
    cuts |= {found.start() for found in cue_pattern("joins", "goes_on", "adds").finditer(text)}
    if len(cuts) > 3 * MOST_CLAUSES:
        return [text]
    starts = [0]
    for cut in sorted(cuts):
        if bare(text[starts[-1] : cut]) and bare(text[cut:]):
            starts.append(cut)
    return [text[start:end] for start, end in zip(starts, [*starts[1:], None], strict=True)]


def bare(clause: str) -> str:
    clause = clause.strip(_EDGES)
    for pattern in (cue_pattern("adds"), cue_pattern("joins"), cue_pattern("adds")):
        if found := pattern.match(clause):
            clause = clause[found.end() :].strip(_EDGES)
    return clause


def is_unwanted(clause: str) -> bool:
    return _is(clause, "forbids", "keeps")


def only_forbids(text: str) -> bool:
    return all(_is(clause, "forbids") for clause in clauses_of(text))


def asks(text: str) -> bool:
    return any(is_question(bare(clause)) for clause in clauses_of(text))


def affirmed(text: str) -> str:
    """To the encoder, "don't cancel it, just move it" is as much about cancelling as about moving."""
    return _without(text, "forbids", "keeps")


def without_kept(text: str) -> str:
    """In "cancel Thursday but keep Friday", Friday is no detail of the request."""
    return _without(text, "keeps")


def _is(clause: str, *patterns: str) -> bool:
    return any(DIALOGUE.finds(name, plain(bare(clause))) for name in patterns)


def _without(text: str, *patterns: str) -> str:
    clauses = clauses_of(text)
    left = [each for each in clauses if not _is(each, *patterns)]
    return "".join(left).strip(_EDGES) if 0 < len(left) < len(clauses) else text
