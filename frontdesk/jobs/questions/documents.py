"""Answers from the owner's documents, citing the file, or says that they do not say."""

import re
from collections.abc import Generator
from contextlib import suppress
from dataclasses import replace
from typing import Any

from pydantic import Field

from frontdesk.domain.calls import Outcome, call_to
from frontdesk.domain.records.documents import FoundPassage, SearchResult, Source, UnansweredQuestion
from frontdesk.jobs.definition import define_job, examples_of
from frontdesk.jobs.job import REPLIES, Finish, Job, Progress, Steps, ToolFailed, UseTool
from frontdesk.jobs.slots import Slots
from frontdesk.jobs.small_talk import cannot_help
from frontdesk.understanding.detection import detect_language
from frontdesk.understanding.dialogue.clauses import asks, clauses_of
from frontdesk.understanding.phrases import has_cue, is_question
from frontdesk.understanding.reader import Asked

_WAY_TO_REACH = re.compile(r"\w@\w|(?:\d[ ()-]{0,2}){7}")
_MOST_PASSAGES = 3
_LONGEST_QUESTION = 300


def _in_any_language(key: str) -> re.Pattern[str]:
    patterns = (phrases[key] for phrases in REPLIES.values() if key in phrases)
    return re.compile("|".join(patterns), re.IGNORECASE | re.VERBOSE | re.ASCII)


_ALLERGY = _in_any_language("questions.allergy_pattern")
_ALLERGEN = _in_any_language("questions.allergen_pattern")


def from_documents(job: Job[Any]) -> Steps:
    say, question, before = job.say, job.progress.text, job.known.question
    if job.progress.kind == "more" and before and before.passage:
        question, found = yield from _search_on(job, before)
    else:
        found = yield from _search_with_background(job, question)
    passages = found.passages if found else []
    if job.progress.kind == "contact":
        # "Sign up with your phone number" is not the business's number.
        passages = [each for each in passages if _WAY_TO_REACH.search(each.text)]
    if passages:
        passage = passages[0]
        return replace(_answer(job, passage), known={"question": Asked(text=question, passage=passage.text)})
    if found is None or not found.complete:
        reason = say("questions.still_reading" if found else "questions.cannot_look")
        return Finish(reason, progress=_ticket(job), offer=job.tell("questions.offer_staff"))
    for near in found.nearest[:1] if job.progress.kind != "contact" else ():
        if near.match == "possible" or (before and before.passage == near.text):
            return (yield from _unanswered(job, question, near))
    if job.progress.kind == "more" and before:
        both = f"{before.text[-_LONGEST_QUESTION:]}\n{job.progress.text}"
        job.progress = job.progress.model_copy(update={"text": both})
    return (yield from _unanswered(job, job.progress.text))


def _search_with_background(job: Job[Any], text: str) -> Generator[UseTool, Outcome, SearchResult | None]:
    """A story before the question drowns it, yet says which of the question's answers is meant."""
    whole = yield from _search(job, text, _MOST_PASSAGES)
    clauses = clauses_of(text)
    if whole and not whole.passages and len(clauses) > 1 and (asking := " ".join(filter(asks, clauses))):
        alone, near = (yield from _search(job, asking, _MOST_PASSAGES)), [each.text for each in whole.nearest]
        if fitting := [each for each in alone.passages if each.text in near] if alone else []:
            fitting.sort(key=lambda each: detect_language(each.text, None) != job.say.language)
            return whole.model_copy(update={"passages": fitting})
    return whole


def _search_on(job: Job[Any], before: Asked) -> Generator[UseTool, Outcome, tuple[str, SearchResult | None]]:
    """For "and a cello?" after "how much is a violin?". Also gives the question as it reads alone."""
    text = job.progress.text
    alone = yield from _search_with_background(job, text)
    both = f"{before.text}\n{text}"[-_LONGEST_QUESTION:]
    if alone and alone.passages:
        words = {*alone.passages[0].words}
        same = [each for each in alone.passages if each.text == before.passage and {*each.words} >= words]
        return (both, alone.model_copy(update={"passages": same})) if same else (text, alone)
    if alone and alone.used_words:
        return both, (yield from _search(job, both))
    # "The large one?" has no word of its own to search by.
    is_of_the_same = has_cue(text, "points_back") or not is_question(text)
    return (before.text, (yield from _search(job, before.text))) if is_of_the_same else (text, alone)


def aside(job: Job[Any], about: list[str]) -> Steps:
    """What the documents say of a request that is about to go to staff, if anything."""
    for query in (job.progress.text, " ".join(about)):
        found = yield from _search(job, query, _MOST_PASSAGES)
        for passage in found.passages if found else ():
            if job.known.question and job.known.question.passage == passage.text:
                return Finish("")  # They have just read it.
            if {*passage.words} & {*about} and (
                len(about) == 1 or passage.match == "clear" or len(passage.words) > 1
            ):
                return replace(_answer(job, passage), offer="", progress=None)
    return Finish("")


class Unanswered(Slots, frozen=True):
    question: str = Field(description="Whole, so that it reads alone")


@define_job(examples={}, slots=Unanswered, tools=["docs.keep_question"])
def unanswered_question(job: Job[Unanswered]) -> Steps:
    """For a question on the business that nothing answers: says so, and offers to ask staff."""
    return (yield from _unanswered(job, job.slots.question))


def with_sources(job: Job[Any]) -> Finish:
    """A chat model's answer. What it says of allergies is also quoted, since it may drop a clause."""
    say, notes = job.say, job.progress.notes
    sources = [Source.model_validate(each) for each in notes["sources"]]
    asks_of_allergies = is_about_allergies(job.progress.text)
    quoted = [each for each in sources if asks_of_allergies or _ALLERGY.search(each.text)]
    if not (quoted or asks_of_allergies):
        return Finish(notes["answer"], sources=sources, asks=any(mark in notes["answer"] for mark in "?？؟"))
    quotes = (say.sentences(each.text, _citation(job, each.file)) for each in quoted)
    offer = job.tell("questions.offer_on_allergy")
    return Finish("\n".join([notes["answer"], *quotes]), progress=_ticket(job), offer=offer, sources=sources)


def _unanswered(job: Job[Any], question: str, nearest: FoundPassage | None = None) -> Steps:
    say = job.say
    step = UseTool(
        call=call_to("docs.keep_question", question=question),
        summary=say("questions.keep", text=say.quote(question)),
    )
    # The owner may have switched that off.
    with suppress(ToolFailed):
        yield from job.use(UnansweredQuestion, step)
    offer = "questions.offer_on_allergy" if is_about_allergies(question) else "questions.offer_staff"
    ticket = _ticket(job).with_slots(description=question if job.progress.by_model else None)
    if nearest is None or is_about_allergies(question):
        return Finish(say("questions.unknown"), {"question": Asked(text=question)}, ticket, job.tell(offer))
    closest, known = _answer(job, nearest), {"question": Asked(text=question, passage=nearest.text)}
    text = f"{say('questions.closest')}\n{closest.text}"
    return Finish(text, known, ticket, job.tell(offer), sources=closest.sources)


@define_job(examples=examples_of("out_of_scope"), slots=Slots, on=["off_topic"], for_model=False)
def out_of_scope(job: Job[Any]) -> Steps:
    """Anything that has nothing to do with this business."""
    # What is out of scope for most desks may be just what this owner's documents are about.
    found = yield from _search(job, job.progress.text)
    best = found.passages[0] if found and found.passages else None
    if best and (best.match == "clear" or is_about_allergies(job.progress.text)):
        return _answer(job, best)
    return cannot_help(job)


def is_about_allergies(question: str) -> bool:
    return bool(_ALLERGY.search(question) or _ALLERGEN.search(question))


def _search(job: Job[Any], query: str, most: int = 1) -> Generator[UseTool, Outcome, SearchResult | None]:
    """None if the server fails."""
    args = {"query": query, "max_results": most, "language": job.say.language}
    try:
        return (yield from job.read(SearchResult, "docs.search_docs", **args))
    except ToolFailed:
        return None


def _citation(job: Job[Any], file: str) -> str:
    """The file of an answer that staff taught has a name that says nothing."""
    return "" if file.startswith("answers/") else job.say("questions.source", file=file)


def _answer(job: Job[Any], passage: FoundPassage) -> Finish:
    say, question = job.say, job.progress.text
    citation = _citation(job, passage.file)
    sources = [Source(file=passage.file, text=passage.text)]
    # A cut or a rewording could drop the one clause that keeps someone safe.
    if is_about_allergies(question) or _ALLERGY.search("\n".join([*passage.headings, passage.text])):
        text = say.sentences(_headed(job, passage, passage.text), citation)
        return Finish(
            text, progress=_ticket(job), offer=job.tell("questions.offer_on_allergy"), sources=sources
        )
    if passage.is_written_answer:
        return Finish(passage.text, sources=sources)
    return Finish(say.sentences(_headed(job, passage, passage.excerpt), citation), sources=sources)


def _headed(job: Job[Any], passage: FoundPassage, text: str) -> str:
    """A bare "Yes." or list could seem to answer a question that the document never asked."""
    if not passage.headings:
        return text
    heading = passage.headings[-1]
    lead = job.say("questions.heading", heading=heading) if heading[-1] not in "?？:：.。!！" else heading
    return f"{lead}\n{text}" if "\n" in text or text.startswith("- ") else job.say.sentences(lead, text)


def _ticket(job: Job[Any]) -> Progress:
    priority = "medium" if is_about_allergies(job.progress.text) else "low"
    return job.progress.turned_to("support_request").with_slots(priority_level=priority, customer_id=None)
