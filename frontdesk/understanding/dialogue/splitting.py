"""Finds the several requests in one message. It stays whole unless each part is surely a request alone."""

import re
from dataclasses import dataclass, replace
from itertools import dropwhile, pairwise

from frontdesk.understanding.answers import only_acknowledges
from frontdesk.understanding.commands import Start
from frontdesk.understanding.dialogue.clauses import MOST_CLAUSES, asks, bare, clauses_of, is_unwanted
from frontdesk.understanding.dialogue.utterance import Part, Utterance
from frontdesk.understanding.phrases import (
    cue_pattern,
    has_cue,
    is_only,
    is_worded_as_question,
    opens_with,
)
from frontdesk.understanding.ranking import FRAGMENT, LIKELY, SURE, UNSURE, VERY_SURE, Candidate, Ranking

_SHORTEST_PROBLEM = 5
_SURER = 0.02
_STOP = re.compile(r"[。！？\n]+|[!?.]+(?=\s)")
_HEADING = re.compile(r"[^:：,，.。]{2,60}[:：](?!//|\d\d)")


@dataclass(frozen=True)
class _Clause:
    index: int
    text: str
    ranking: Ranking

    @property
    def heard(self) -> Candidate:
        return self.ranking[0]


def parts_of(text: str, utterance: Utterance) -> list[Part]:
    """In order. If the desk has asked something, the reply to that may come first."""
    return [utterance.part(words, ranking) for words, ranking in _split(text, utterance)]


def _split(text: str, utterance: Utterance) -> list[tuple[str, Ranking]]:
    if dictated := _dictation(text, utterance):
        return [(text, dictated)]
    texts = clauses_of(text)
    if not 1 < len(texts) <= MOST_CLAUSES:
        return [(text, utterance.rank([text])[0])]
    if only_acknowledges(texts[0], utterance.situation):
        rest = _split("".join(texts[1:]), utterance)
        return [(text, rest[0][1])] if len(rest) == 1 and utterance.serves(rest[0][1][0], "opinion") else rest
    whole, *rankings = utterance.rank([text, *map(bare, texts)])
    plain = [
        each
        for each, (best, *_) in zip(texts, rankings, strict=True)
        if not (utterance.serves(best, "chatter") and best.kind and best.probability >= VERY_SURE)
    ]
    if (
        0 < len(plain) < len(texts)
        and not utterance.serves(whole[0], "opinion")
        and whole[0].probability < VERY_SURE
    ):
        # A "thanks!" before a question only blurs it.
        [whole] = utterance.rank([bare("".join(plain))])
    heads = _heads(list(map(_Clause, range(len(texts)), texts, rankings)), whole[0], utterance)
    if len(heads) > 1 and not any(
        _stands_apart(*pair, texts, whole[0], utterance) for pair in pairwise(heads)
    ):
        is_last = whole[0].probability < LIKELY or (
            asks(heads[-1].text) and utterance.serves(whole[0], "pass_on")
        )
        return [(text, heads[-1].ranking if is_last else whole)]
    if len(heads) == 1 and _speaks_for_all(heads[0].heard, whole, utterance):
        return [(text, heads[0].ranking)]
    # Feedback on both sides of another clause is one review with an aside in it.
    if len(heads) < 2 or sum(utterance.serves(head.heard, "opinion") for head in heads) > 1:
        return [(text, whole)]
    # "By the way, a question:" belongs with what it announces.
    announces = [
        at not in {head.index for head in heads} and opens_with(each, "adds") for at, each in enumerate(texts)
    ]
    starts = [0, *(head.index - announces[head.index - 1] for head in heads[1:])]
    parts = [bare("".join(texts[start:end])) for start, end in zip(starts, [*starts[1:], None], strict=True)]
    rankings = utterance.rank(parts)
    if any(ranking[0].intent != head.heard.intent for ranking, head in zip(rankings, heads, strict=True)):
        return [(text, whole)]
    return [
        (_whole_sentence(part, text) if utterance.serves(ranking[0], "opinion") else part, ranking)
        for part, ranking in zip(parts, rankings, strict=True)
    ]


def _stands_apart(
    first: _Clause, second: _Clause, texts: list[str], whole: Candidate, utterance: Utterance
) -> bool:
    """A reason sounds like a request of its own, so the writer must have marked where the next begins."""
    between = texts[first.index + 1 : second.index + 1]
    if first.heard.intent == FRAGMENT or any(
        opens_with(each, "joins", "goes_on", "adds") for each in between
    ):
        return True
    if utterance.serves(first.heard, "pass_on") and asks(second.text) and first.heard.probability < VERY_SURE:
        return False
    if any(utterance.serves(each.heard, "opinion") or asks(each.text) for each in (first, second)):
        return asks(first.text) or not utterance.job(second.heard).writes or whole.probability < SURE
    has_a_stop = _STOP.search("".join(texts[first.index : second.index]) + " ")
    return bool(has_a_stop) and (whole.probability < SURE or opens_with(bare(first.text), "orders"))


def _whole_sentence(part: str, text: str) -> str:
    """Feedback is stored, and half of a sentence would misstate it."""
    start = text.find(part)
    stops = [0, *(found.end() for found in _STOP.finditer(text)), len(text)]
    stops += [found.start() for found in cue_pattern("adds").finditer(text)]
    return bare(
        text[max(at for at in stops if at <= start) : min(at for at in stops if at >= start + len(part))]
    )


def _dictation(text: str, utterance: Utterance) -> Ranking | None:
    """After "Add a task:" come the task's words, however much they sound like a request."""
    if not (heading := _HEADING.match(text)):
        return None
    [ranking] = utterance.rank([heading[0]])
    best, hints = ranking[0], utterance.job(ranking[0]).hints
    if best.probability < SURE or not (hints.read or (hints.verbatim and not best.kind)):
        return None
    return ranking


def _heads(clauses: list[_Clause], whole: Candidate, utterance: Utterance) -> list[_Clause]:
    """The clauses that each open a request."""
    first, asked = clauses[0], utterance.situation.asking not in (None, "text")
    heads = [first] if asked and first.heard.intent == FRAGMENT and first.heard.probability >= SURE else []
    for clause, following in zip(clauses, [*clauses[1:], None], strict=True):
        # "By the way" shows that what came before it was a matter of its own.
        is_marked = any(each and opens_with(each.text, "adds") for each in (clause, following))
        if not _is_request(clause, whole, LIKELY if is_marked else SURE, utterance):
            continue
        if not heads or _is_new(clause, heads[-1].heard, utterance):
            heads.append(clause)
        elif _carries_out(clause.heard, heads[-1].heard, utterance) or (
            # In "ticket 4, make it urgent" the first clause only names the ticket.
            clause.heard.intent == heads[-1].heard.intent
            and clause.heard.probability > heads[-1].heard.probability + _SURER
        ):
            heads[-1] = replace(heads[-1], ranking=clause.ranking)
    return heads


def _is_request(clause: _Clause, whole: Candidate, needed: float, utterance: Utterance) -> bool:
    heard = clause.heard
    if utterance.asks_nothing(heard) or utterance.serves(heard, "contact") or heard.probability < needed:
        return False
    # Stored with no approval, so a reason such as "we aren't done yet" must not pass for it.
    is_doubtful = heard.probability < (VERY_SURE if needed == SURE else SURE)
    if not utterance.is_theirs(heard) or (utterance.serves(heard, "opinion") and is_doubtful):
        return False
    # Beside another request, "it's no use to me now" is its reason and no call for help.
    is_a_reason = utterance.serves(heard, "pass_on") and (
        heard.kind == "vague" or len(bare(clause.text)) < _SHORTEST_PROBLEM
    )
    if is_a_reason or is_unwanted(clause.text) or is_only(clause.text, "identifies"):
        return False
    if utterance.serves(heard, "answer"):
        return is_worded_as_question(bare(clause.text))
    # A clause cut out of a review can sound like anything.
    in_review = utterance.serves(whole, "opinion") and heard.intent != whole.intent
    return not in_review or (heard.probability >= VERY_SURE and not has_cue(clause.text, "narrates"))


def _carries_out(later: Candidate, look: Candidate, utterance: Utterance) -> bool:
    """As a booking does what a search for a room only looks into."""
    job = utterance.job(later)
    return job.is_kin(utterance.job(look)) and bool(job.hints.revises)


def _speaks_for_all(only: Candidate, whole: Ranking, utterance: Utterance) -> bool:
    """A request among chatter is clearer alone than the message is as a whole."""
    leaning = only.intent in (whole[0].intent, whole[1].intent)
    is_clearer = leaning and whole[0].probability < SURE and only.probability >= VERY_SURE
    if utterance.serves(whole[0], "opinion") and whole[0].probability >= LIKELY:
        return False
    # In "ticket 4 is done, the invoice was issued again" the first clause tells the kind.
    leads = only.intent == whole[0].intent and bool(utterance.job(only).hints.read and only.kind)
    return is_clearer or leads or _carries_out(only, whole[0], utterance)


def _is_new(clause: _Clause, first: Candidate, utterance: Utterance) -> bool:
    second, job, announced = clause.heard, utterance.job(first), opens_with(clause.text, "adds")
    if first.intent == FRAGMENT:
        return announced or utterance.serves(second, "answer")
    if utterance.serves(first, "answer") and first.intent == second.intent:
        # The documents can find nothing by "and is it free?" alone.
        return not has_cue(clause.text, "points_back") and (not second.kind or first.kind != second.kind)
    if first.intent == second.intent:
        if job.hints.revises:
            return has_cue(clause.text, "another")
        return bool(job.hints.read and first.kind != second.kind and opens_with(clause.text, "joins", "adds"))
    if job.hints.verbatim and not (job.on or first.kind):
        return announced or second.probability >= VERY_SURE
    return announced or not job.is_kin(utterance.job(second))


def stray_clauses(request: Start, utterance: Utterance) -> list[str]:
    """Those of the request's clauses that ask for something else, too unclearly to have been split off."""
    clauses = clauses_of(request.text)
    if utterance.job(request).hints.verbatim or utterance.asks_nothing(request) or len(clauses) < 2:
        return []
    if utterance.serves(request, "answer"):
        # What comes before a question is its background.
        clauses = list(dropwhile(lambda each: not asks(each), clauses))
    asking = [
        each
        for each in clauses[:MOST_CLAUSES]
        if opens_with(each, "adds") or opens_with(bare(each), "orders") or is_worded_as_question(bare(each))
    ]
    return [
        bare(clause)
        for clause, ranking in zip(asking, utterance.rank(list(map(bare, asking))), strict=True)
        # A clause that gives a detail, as "also, we are six" does, has been put to use.
        if _is_stray(clause, ranking[0], request, utterance) and not utterance.details(clause).has_facts
    ]


def _is_stray(clause: str, heard: Candidate, served: Start, utterance: Utterance) -> bool:
    is_served = (
        heard.intent == served.intent
        and heard.probability >= UNSURE
        and (
            not utterance.serves(heard, "answer")
            or heard.kind == served.kind
            or has_cue(clause, "points_back")
        )
    )
    is_kin = utterance.job(heard).is_kin(utterance.job(served)) and not opens_with(clause, "joins", "adds")
    if is_served or is_kin or utterance.serves(heard, "chatter") or is_unwanted(clause):
        return False
    if opens_with(clause, "adds"):
        return True
    if opens_with(clause, "joins", "goes_on"):
        return heard.intent != FRAGMENT
    return utterance.serves(heard, "off_topic") and heard.probability >= SURE
