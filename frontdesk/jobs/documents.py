"""Answers from the owner's documents, citing the file, or says that they do not say."""

import re
from collections.abc import Generator
from contextlib import suppress
from pathlib import Path

from frontdesk.domain.calls import Outcome, call_to
from frontdesk.domain.records.documents import FoundPassage, SearchResult, Source, UnansweredQuestion
from frontdesk.jobs.job import REPLIES, Finish, Job, Progress, Retelling, Steps, ToolFailed, UseTool
from frontdesk.jobs.pleasantries import out_of_scope

TAUGHT = "taught"
"""The kind of a question to which staff have written the answer."""

_ANSWER = (Path(__file__).parent / "prompts" / "answer.md").read_text(encoding="utf-8")


def _in_any_language(key: str) -> re.Pattern[str]:
    patterns = (phrases[key] for phrases in REPLIES.values() if key in phrases)
    return re.compile("|".join(patterns), re.IGNORECASE | re.VERBOSE | re.ASCII)


_ALLERGY = _in_any_language("questions.allergy_pattern")
_ALLERGEN = _in_any_language("questions.allergen_pattern")


def from_documents(job: Job) -> Steps:
    say, question = job.say, job.progress.text
    found = yield from _search(job)
    if found and found.passages:
        return _answer(job, found.passages[0])
    if found is None or not found.complete:
        reason = say("questions.still_reading" if found else "questions.cannot_look")
        return Finish(reason, progress=_ticket(job), offer=job.tell("questions.offer_staff"))
    step = UseTool(
        call=call_to("docs.keep_question", question=question),
        summary=say("questions.keep", text=say.quote(question)),
    )
    # The owner may have switched that off.
    with suppress(ToolFailed):
        yield from job.use(UnansweredQuestion, step)
    offer = "questions.offer_on_allergy" if is_about_allergies(question) else "questions.offer_staff"
    return Finish(say("questions.unknown"), progress=_ticket(job), offer=job.tell(offer))


def unless_documented(job: Job) -> Steps:
    """What is out of scope for most desks may be just what this owner's documents are about."""
    found = yield from _search(job)
    best = found.passages[0] if found and found.passages else None
    if best and (best.match == "clear" or is_about_allergies(job.progress.text)):
        return _answer(job, best)
    return out_of_scope(job)


def is_about_allergies(question: str) -> bool:
    return bool(_ALLERGY.search(question) or _ALLERGEN.search(question))


def _search(job: Job) -> Generator[UseTool, Outcome, SearchResult | None]:
    """None if the server fails."""
    args = {"query": job.progress.text, "max_results": 1, "language": job.say.language}
    try:
        return (yield from job.read(SearchResult, "docs.search_docs", **args))
    except ToolFailed:
        return None


def _answer(job: Job, passage: FoundPassage) -> Finish:
    say, question = job.say, job.progress.text
    citation = say("questions.source", file=passage.file)
    sources = [Source(file=passage.file, text=passage.text)]
    # A cut or a rewording could drop the one clause that keeps someone safe.
    if is_about_allergies(question) or _ALLERGY.search("\n".join([*passage.headings, passage.text])):
        text = say.sentences(_headed(job, passage, passage.text), citation)
        return Finish(
            text, progress=_ticket(job), offer=job.tell("questions.offer_on_allergy"), sources=sources
        )
    if passage.is_written_answer:
        return Finish(passage.text, sources=sources)
    # The question is in the brief, since whatever is in the facts would pass the check.
    retell = Retelling(
        brief=_ANSWER.format(question=say.quote(question, 1000)),
        facts={"headings": passage.headings, "passage": passage.text},
        closing=citation,
    )
    return Finish(
        say.sentences(_headed(job, passage, passage.excerpt), citation), sources=sources, retell=retell
    )


def _headed(job: Job, passage: FoundPassage, text: str) -> str:
    """A bare "Yes." or list could seem to answer a question that the document never asked."""
    if not passage.headings:
        return text
    heading = passage.headings[-1]
    lead = job.say("questions.heading", heading=heading) if heading[-1] not in "?？:：.。!！" else heading
    return f"{lead}\n{text}" if "\n" in text or text.startswith("- ") else job.say.sentences(lead, text)


def _ticket(job: Job) -> Progress:
    priority = "medium" if is_about_allergies(job.progress.text) else "low"
    return job.progress.turned_to("support_request").with_slots(priority_level=priority, customer_id=None)
