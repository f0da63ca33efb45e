"""Yes, no and never mind. A typed yes approves a write, so this is an exact grammar and never a guess."""

import re
from dataclasses import replace
from functools import cache

from frontdesk import locales
from frontdesk.understanding.phrases import cue_pattern, has_cue, is_only, opens_with, phrase_books, plain
from frontdesk.understanding.reader import Answer, Situation

PROPOSALS = ("approval", "yes_no")
"""What a job is asking when a yes would set something in motion."""

Words = tuple[str, ...]

_LONGEST = 120
_LONGEST_AFTERTHOUGHT = 45
_PAUSE = re.compile(r"[,.!;:~。、，！；：～\n—–]+|\s-+\s")
_HESITATION = re.compile(r"\?|\.\.|。。")
# Any other sign is a word of its own, and one that the grammar does not know spoils the answer.
_WORD = re.compile(r"[a-z0-9]+|[^\s\ufe0f\U0001f3fb-\U0001f3ff-]")
_DOUBLED = re.compile(r"([a-z])\1+")


def read_answer(text: str, situation: Situation) -> Answer | None:
    """The answer that the whole text is, if it is one and nothing more."""
    senses = _senses(text, situation) - {"filler", "thanks"}
    if senses == {"yes"}:
        return None if _HESITATION.search(plain(text)) else "yes"
    if "never_mind" in senses and senses <= {"never_mind", "no", "yes"}:
        return "never_mind"
    return "no" if senses == {"no"} else None


def is_undecided(text: str, situation: Situation) -> bool:
    """Whether the text is all answer words that settle nothing, as "ok?" and "yes, no" are."""
    senses = _senses(text, situation) - {"thanks"}
    return situation.asking in PROPOSALS and bool(senses) and read_answer(text, situation) is None


def only_acknowledges(text: str, situation: Situation) -> bool:
    """As "Great." does before the next question. It is no review."""
    as_if_asked = replace(situation, job=None, asking="yes_no")
    return bool(situation.history) and read_answer(text, as_if_asked) == "yes"


def gives_thanks(text: str, situation: Situation) -> bool:
    return "thanks" in _senses(text, situation)


def opening_answer(text: str, situation: Situation) -> tuple[Answer | None, str]:
    """The answer that opens a longer text, up to a pause or a joining word, and what follows it."""
    cuts = {pause.end() for pause in _PAUSE.finditer(text[:_LONGEST])}
    cuts |= {joint.start() for joint in cue_pattern("joins", "adds").finditer(text[:_LONGEST])}
    for cut in sorted(cuts, reverse=True):
        if (rest := text[cut:].strip()) and (answer := read_answer(text[:cut], situation)):
            return (answer, rest) if situation.asking or answer == "never_mind" else (None, text)
    return None, text


def gives_up(text: str, situation: Situation) -> bool:
    """Whether it ends in "never mind", which takes back the rest: "the boss said no, forget it"."""
    if situation.asking is None:
        return False
    if len(text) <= _LONGEST_AFTERTHOUGHT and has_cue(text, "gives_up"):
        return is_only(cue_pattern("gives_up").split(plain(text))[-1], "points")
    if situation.asking == "text":
        return False
    last = last_clause(text)
    # "Cancel that" may speak of what the message has just named, so it does not count here.
    return read_answer(last, situation) == "never_mind" and not has_cue(last, "cancels")


def last_clause(text: str) -> str:
    return next((part for part in reversed(_PAUSE.split(text)) if part.strip()), "")


def _senses(text: str, situation: Situation) -> set[str]:
    """The senses of the phrases that make up the text; none if any part of it is something else."""
    if len(text) > _LONGEST:
        return set()
    waiting = situation.asking is not None
    cancels = situation.asking == "approval" and opens_with(situation.question, "cancels")
    grammar = _grammar(_job(situation) if waiting else None, waiting, situation.asking in PROPOSALS, cancels)
    senses: set[str] = set()
    for part in _PAUSE.split(plain(text).replace("?", ",")):
        if (found := _parse(_words(part), grammar)) is None:
            return set()
        senses |= found
    return senses


def _job(situation: Situation) -> str | None:
    """A kind that has phrases of its own takes none of its intent's: "open it" must not close a ticket."""
    of_kind = f"{situation.job}.{situation.kind}"
    return of_kind if any(of_kind in book["jobs"] for book in phrase_books().values()) else situation.job


def _parse(words: Words, grammar: dict[Words, str]) -> set[str] | None:
    """Prefers the longest phrase, so that "of course not" is never read as "of course"."""
    from_here: dict[int, set[str]] = {len(words): set()}
    for start in reversed(range(len(words))):
        for end in range(len(words), start, -1):
            if end in from_here and (sense := grammar.get(words[start:end])):
                from_here[start] = {sense} | from_here[end]
                break
    return from_here.get(0)


def _words(text: str) -> Words:
    return tuple(_WORD.findall(_DOUBLED.sub(r"\1", text)))


@cache
def _grammar(job: str | None, waiting: bool, proposed: bool, cancels: bool) -> dict[Words, str]:
    senses = {name: name for name in ("yes", "no", "never_mind", "thanks", "filler", "doubt")}
    if waiting:
        # Of a proposal to cancel something, "cancel it" takes its sense from the yes or no beside it.
        senses["withdraw"] = "filler" if cancels else "never_mind"
    else:
        senses["private"] = "no"
    if proposed:
        senses["pleased"] = "yes"
    others = locales.other_languages()["answers"]
    theirs = senses | ({"books": "filler"} if proposed and not cancels else {})
    grammar = {
        _words(plain(each)): theirs[name] for name in others if name in theirs for each in others[name]
    }
    for book in phrase_books().values():
        for name, sense in senses.items():
            grammar |= {_words(plain(phrase)): sense for phrase in book["answers"][name]}
        for sense, phrases in book["jobs"].get(job, {}).items():
            if proposed or sense != "yes":
                grammar |= {_words(plain(phrase)): sense for phrase in phrases}
    return grammar
