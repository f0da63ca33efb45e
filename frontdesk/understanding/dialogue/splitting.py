"""Finds the several requests in one message. It stays whole unless each part is surely a request alone."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from frontdesk.understanding.dialogue.phrases import (
    cue_pattern,
    has_cue,
    is_only,
    is_worded_as_question,
    opens_with,
)
from frontdesk.understanding.dialogue.requests import Request
from frontdesk.understanding.ranking import FRAGMENT, Candidate, Ranking

Rank = Callable[[Sequence[str]], list[Ranking]]

_BREAK = re.compile(r"[。！？；，\n]+|[!?;,.]+(?=\s|[^\x00-\x7f])")
_STOP = re.compile(r"[。！？\n]+|[!?.]+(?=\s)")
_HEADING = re.compile(r"([^:：\d,，.。]{2,24})[:：](?!//)")
_EDGES = " \t\r\n,;，；。、"
_MOST_CLAUSES = 8
_LIKELY = 0.6
_SURE = 0.8
_VERY_SURE = 0.95
_NO_REQUEST = {FRAGMENT, "small_talk", "out_of_scope"}
# Said together, these are one matter: a complaint and the remedy it asks for, a search and its booking.
_ONE_MATTER = [
    {"give_feedback", "support_request"},
    {"give_feedback", "check_status"},
    {"support_request", "check_status"},
    {"find_room", "book_room"},
]
# What follows these is their content: "remind me to call Ann and cancel the booking".
_DICTATED = {"remember", "manage_tasks", "use_tools"}
_KEEPS_EVERY_WORD = {*_DICTATED, *_NO_REQUEST, "give_feedback", "support_request", "human_handoff"}


@dataclass(frozen=True)
class _Clause:
    start: int
    text: str
    ranking: Ranking

    @property
    def heard(self) -> Candidate:
        return self.ranking[0]


def split_requests(text: str, rank: Rank, *, asked: bool) -> list[tuple[str, Ranking]]:
    """Each request's words and their ranking, in order. If the desk has `asked`, a reply may come first."""
    if dictated := _dictation(text, rank):
        return [(text, dictated)]
    starts = _clause_starts(text)
    texts = _cut(text, starts)
    if not 1 < len(texts) <= _MOST_CLAUSES:
        return [(text, rank([text])[0])]
    whole, *rankings = rank([text, *map(_bare, texts)])
    heads = _heads(list(map(_Clause, starts, texts, rankings)), whole[0], asked)
    if len(heads) == 1 and _speaks_for_all(heads[0].heard, whole):
        return [(text, heads[0].ranking)]
    # Feedback on both sides of another clause is one review with an aside in it.
    if len(heads) < 2 or sum(head.heard.intent == "give_feedback" for head in heads) > 1:
        return [(text, whole)]
    parts = [_bare(part) for part in _cut(text, [0, *(head.start for head in heads[1:])])]
    rankings = rank(parts)
    if any(ranking[0].intent != head.heard.intent for ranking, head in zip(rankings, heads, strict=True)):
        return [(text, whole)]
    return [
        (_whole_sentence(part, text) if ranking[0].intent == "give_feedback" else part, ranking)
        for part, ranking in zip(parts, rankings, strict=True)
    ]


def _whole_sentence(part: str, text: str) -> str:
    """Feedback is stored, and half of a sentence would misstate it."""
    start = text.find(part)
    stops = [0, *(found.end() for found in _STOP.finditer(text)), len(text)]
    stops += [found.start() for found in cue_pattern("adds").finditer(text)]
    return _bare(
        text[max(at for at in stops if at <= start) : min(at for at in stops if at >= start + len(part))]
    )


def stray_clauses(request: Request, rank: Rank) -> list[str]:
    """Those of the request's clauses that ask for something else, too unclearly to have been split off."""
    clauses = _cut(request.text, _clause_starts(request.text))
    if request.intent in _KEEPS_EVERY_WORD or len(clauses) < 2:
        return []
    asking = [
        each
        for each in clauses[:_MOST_CLAUSES]
        if opens_with(each, "adds") or opens_with(_bare(each), "orders") or is_worded_as_question(_bare(each))
    ]
    rankings = rank(list(map(_bare, asking))) if asking else []
    return [
        _bare(clause)
        for clause, ranking in zip(asking, rankings, strict=True)
        if _is_stray(clause, ranking[0], request)
    ]


def share_subject(requests: list[Request]) -> list[Request]:
    """A request that names nobody is about the customer before: "show customer 5 and disable him"."""
    shared: list[Request] = []
    for request in requests:
        of_everyone = request.intent == "list_tickets" and not request.slots.same_customer
        if shared and not (request.slots.customer_id or request.slots.customer_name or of_everyone):
            slots = request.slots.model_copy(update={"customer_id": shared[-1].slots.customer_id})
            request = request.model_copy(update={"slots": slots})
        shared.append(request)
    return shared


def _is_stray(clause: str, heard: Candidate, served: Request) -> bool:
    is_served = heard.intent == served.intent and (
        heard.intent != "general_question" or heard.kind == served.kind
    )
    if is_served or heard.intent == "small_talk" or {heard.intent, served.intent} in _ONE_MATTER:
        return False
    if opens_with(clause, "adds"):
        return True
    if opens_with(clause, "joins", "goes_on"):
        return heard.intent != FRAGMENT
    return heard.intent == "out_of_scope" and heard.probability >= _SURE


def _dictation(text: str, rank: Rank) -> Ranking | None:
    """After "Add a task:" come the task's words, however much they sound like a request."""
    if not (heading := _HEADING.match(text)):
        return None
    [ranking] = rank([heading[0]])
    best = ranking[0]
    return ranking if best.intent in _DICTATED and not best.kind and best.probability >= _SURE else None


def _clause_starts(text: str) -> list[int]:
    """A joining word stays with the clause that it opens."""
    cuts = {found.end() for found in _BREAK.finditer(text)}
    cuts |= {found.start() for found in cue_pattern("joins", "goes_on", "adds").finditer(text)}
    starts = [0]
    for cut in sorted(cuts):
        if _bare(text[starts[-1] : cut]) and _bare(text[cut:]):
            starts.append(cut)
    return starts


def _cut(text: str, starts: list[int]) -> list[str]:
    return [text[start:end] for start, end in zip(starts, [*starts[1:], None], strict=True)]


def _bare(clause: str) -> str:
    clause = clause.strip(_EDGES)
    for pattern in (cue_pattern("adds"), cue_pattern("joins"), cue_pattern("adds")):
        if found := pattern.match(clause):
            clause = clause[found.end() :].strip(_EDGES)
    return clause


def _heads(clauses: list[_Clause], whole: Candidate, asked: bool) -> list[_Clause]:
    """The clauses that each open a request."""
    first = clauses[0]
    heads = [first] if asked and first.heard.intent == FRAGMENT and first.heard.probability >= _SURE else []
    for clause, following in zip(clauses, [*clauses[1:], None], strict=True):
        # "By the way" shows that what came before it was a matter of its own.
        needed = _LIKELY if following and opens_with(following.text, "adds") else _SURE
        if not _is_request(clause, whole, needed):
            continue
        if not heads or _is_new(clause, heads[-1]):
            heads.append(clause)
        elif (heads[-1].heard.intent, clause.heard.intent) == ("find_room", "book_room"):
            heads[-1] = replace(heads[-1], ranking=clause.ranking)
    return heads


def _is_request(clause: _Clause, whole: Candidate, needed: float) -> bool:
    heard = clause.heard
    # Beside another request, "it's no use to me now" is its reason and no call for help.
    if heard.intent in _NO_REQUEST or heard.kind == "vague" or heard.probability < needed:
        return False
    if is_only(clause.text, "identifies"):
        return False
    if heard.intent == "general_question":
        return is_worded_as_question(_bare(clause.text))
    # A clause cut out of a review can sound like anything.
    in_review = whole.intent == "give_feedback" != heard.intent
    return not in_review or (heard.probability >= _VERY_SURE and not has_cue(clause.text, "narrates"))


def _speaks_for_all(only: Candidate, whole: Ranking) -> bool:
    """A request among chatter is clearer alone than the message is as a whole."""
    if (whole[0].intent, only.intent) == ("find_room", "book_room"):
        return True
    leaning = only.intent in (whole[0].intent, whole[1].intent)
    return leaning and whole[0].probability < _SURE and only.probability >= _VERY_SURE


def _is_new(clause: _Clause, previous: _Clause) -> bool:
    first, second = previous.heard, clause.heard
    announced = opens_with(clause.text, "adds")
    if first.intent == FRAGMENT:
        return announced or second.intent == "general_question"
    # The documents can find nothing by "and is it free?" alone.
    from_documents = (first.intent, first.kind) == ("general_question", "")
    if from_documents and is_only(clause.text, "prices", "price_talk", "follows_on"):
        return False
    if first.intent == second.intent:
        if first.intent == "general_question":
            return not second.kind or first.kind != second.kind
        return first.intent == "book_room" and has_cue(clause.text, "another")
    if first.intent in _DICTATED and not first.kind:
        return announced or second.probability >= _VERY_SURE
    return announced or {first.intent, second.intent} not in _ONE_MATTER
