"""Starts a job only if it is sure enough, and accounts for what the words are about.

The documents compete with the jobs. What no job does is answered from them, and passed on to staff.
"""

import asyncio
from dataclasses import replace

from frontdesk.understanding.commands import Clarify, Start
from frontdesk.understanding.dialogue.clauses import (
    DIALOGUE,
    MOST_CLAUSES,
    asks,
    bare,
    clauses_of,
    only_forbids,
)
from frontdesk.understanding.dialogue.utterance import Part, Utterance
from frontdesk.understanding.phrases import has_cue, is_question, plain
from frontdesk.understanding.ranking import FRAGMENT, LIKELY, SURE, UNSURE, VERY_SURE, Candidate, Label
from frontdesk.understanding.reader import Event, Intent, serving
from frontdesk.understanding.times import read_when
from frontdesk.understanding.vocabulary import words_of

_LONGEST_FOLLOW_UP = 60
_FEWEST_WORDS = 3
_CLEAR_LEAD = 3
_USUAL = 3
"""A word in fewer of a job's examples is one example's story, and not the job's own."""
_A_WHOLE_MATTER = 8
"""With so many words, staff can tell what is wanted even if the desk cannot."""
_WORTH_OFFERING, _SURELY_OFF = 0.15, 0.9


async def choose(part: Part, utterance: Utterance) -> list[Start]:
    """None, if the desk should ask what was meant."""
    part = await _on_topic(part, utterance)
    best = next(each for each in part.ranking if each.intent != FRAGMENT)
    job, details = utterance.job(best), part.details
    if job.writes and not job.hints.verbatim and only_forbids(part.text):
        return _for("chatter", "left_alone", part, utterance)
    if utterance.serves(best, "opinion", "chatter") and DIALOGUE.finds("off_record", plain(part.text)):
        return _for("chatter", "off_record", part, utterance)
    if utterance.serves(best, "opinion") and not best.kind:
        return await _opinion(part, best, utterance)
    # Among thirty jobs, a clear lead says more than the share. Words that are stored as they are need both.
    leads = best.probability >= _CLEAR_LEAD * part.ranking[1].probability and not job.hints.verbatim
    if best.probability < (LIKELY if job.writes and not leads else UNSURE):
        return await _unsure(part, best, utterance)
    if utterance.serves(best, "pass_on"):
        return await _passed_on(part, best, utterance)
    is_idle_question = utterance.serves(best, "chatter") and asks(part.text)
    if is_idle_question and await _subjects(part, Candidate(FRAGMENT, "", 1), utterance):
        return _for("answer", "", part, utterance)
    if utterance.serves(best, "off_topic") and (shown := _shown(part, utterance)):
        return shown
    if _is_of_rooms(job) and (best.kind or not utterance.serves(best, "answer")):
        return await _of_a_room(part, best, utterance)
    may_be_a_question = asks(part.text) and best.probability < VERY_SURE and not details.has_facts
    if may_be_a_question and not utterance.serves(best, "answer", "chatter"):
        clearly = not utterance.serves(best, "off_topic")
        if await _answerable(part, best, utterance, clearly=clearly):
            return _for("answer", "", part, utterance)
    return utterance.commands(best.intent, best.kind, part.text, details)


def follow_up(part: Part, utterance: Utterance) -> list[Start]:
    """Words that lean on the question before them: "what about Saturday?", "and the larger one?"."""
    asked, best, text = utterance.situation.known.question, part.best, part.text
    if asked is None or len(text) > _LONGEST_FOLLOW_UP:
        return []
    if DIALOGUE.finds("takes_up", plain(text)) and not utterance.speaks_of_a_room(text):
        of_rooms = utterance.speaks_of_a_room(asked.text) or asked.kind
        is_vague = (
            best.probability < SURE or utterance.asks_nothing(best) or utterance.serves(best, "pass_on")
        )
        if is_vague or not (of_rooms or utterance.situation.job or utterance.job(best).hints.verbatim):
            return _after_the_answer(_for("pass_on", "pass_on", part, utterance), asked.text)
    is_unclear = best.intent == FRAGMENT or utterance.serves(best, "off_topic") or best.probability < LIKELY
    leans = DIALOGUE.finds("leans", plain(text))
    [again] = _for("answer", asked.kind, part, utterance)
    is_same = again.slots or (leans and utterance.serves(best, "answer") and best.kind == asked.kind)
    is_a_request = utterance.job(best).writes and best.probability >= UNSURE and not asks(text)
    if (
        asked.kind
        and is_same
        and not is_a_request
        and (is_unclear or (leans and not utterance.job(best).writes))
    ):
        return [again.model_copy(update={"slots": asked.slots | again.slots})]
    if asked.kind and utterance.serves(best, "answer") and best.kind:
        return []
    if best.intent == FRAGMENT and part.details.has_facts and not (leans and is_question(text)):
        return []
    points = has_cue(text, "points_back") and not utterance.speaks_of_a_room(text) and not asked.kind
    if utterance.serves(best, "answer") and not is_unclear:
        is_more = points or (leans and not best.kind)
    elif utterance.serves(best, "opinion"):
        is_more = leans or best.probability < (SURE if part.details.has_verdict else VERY_SURE)
    else:
        is_short = (
            len(words_of(text)) <= (_FEWEST_WORDS if text.isascii() else _A_WHOLE_MATTER) or leans or points
        )
        is_more = (is_unclear and is_short) or (leans and utterance.serves(best, "pass_on") and asks(text))
    return [again.model_copy(update={"kind": "more"})] if is_more else []


def guesses(part: Part, utterance: Utterance) -> Clarify:
    """A detail by itself suggests the jobs that it shows. A far-fetched guess gives way to a person."""
    situation, given = utterance.situation, part.details.model_dump(exclude_none=True).keys()
    offered = [
        each
        for each in part.ranking
        if not utterance.asks_nothing(each) and situation.role in utterance.job(each).roles
    ]
    suggested = [each for each in offered if given & {*utterance.job(each).hints.suggested_by}]
    if part.best.intent == FRAGMENT and suggested:
        picks = [
            (each.intent, "")
            for each in sorted(suggested[:2], key=lambda each: not utterance.job(each).writes)
        ]
    else:
        least = 0 if situation.role == "staff" else _WORTH_OFFERING
        picks = [(each.intent, each.kind) for each in offered[:2] if each.probability >= least]
    for event in ("pass_on", "nobody_came"):
        if (name := serving(situation.intents, event)) not in dict(picks):
            picks.append((name, ""))
    return Clarify(options=[utterance.commands(*each, part.text, part.details)[0] for each in picks[:2]])


async def _on_topic(part: Part, utterance: Utterance) -> Part:
    """What is off the topic at most desks is this one's business, if its documents speak of it."""
    off = next(each for each in part.ranking if utterance.serves(each, "off_topic"))
    if not _WORTH_OFFERING <= off.probability < _SURELY_OFF:
        return part
    may_ask = any(utterance.serves(each, "answer") and each.probability >= 0.25 for each in part.ranking[:2])
    if not ((may_ask and asks(part.text)) or await _subjects(part, Candidate(FRAGMENT, "", 1), utterance)):
        return part
    rest = [each for each in part.ranking if each is not off]
    scaled = [replace(each, probability=each.probability / (1 - off.probability)) for each in rest]
    # That is no reason to store anything with no approval.
    return part if utterance.serves(scaled[0], "opinion") else replace(part, ranking=scaled)


async def _opinion(part: Part, best: Candidate, utterance: Utterance) -> list[Start]:
    """It is stored with no approval."""
    details = part.details
    if DIALOGUE.finds("only_asks", plain(part.text)) and not details.rating:
        return _for("answer", "", part, utterance)
    # Staff pass on "her" trouble, not a review.
    if details.same_customer and details.sentiment == "negative" and not details.topics:
        return _for("pass_on", "", part, utterance)
    # The opinion reader learns from other sentences, so it is a second witness.
    needed = UNSURE if part.details.has_verdict else LIKELY if details.sentiment else SURE
    leads = best.probability >= _CLEAR_LEAD * part.ranking[1].probability and details.sentiment
    if best.probability < (UNSURE if leads else needed):
        return await _unsure(part, best, utterance)
    if details.sentiment is None:
        details = details.model_copy(update={"sentiment": "neutral"})
    return utterance.commands(best.intent, "", part.text, details)


async def _of_a_room(part: Part, best: Candidate, utterance: Utterance) -> list[Start]:
    """ "Cancel my locker" sounds like a booking's end, but no such example speaks of a locker."""
    if utterance.serves(best, "answer"):
        # The job may have this in its settings, so it is told what else was asked about.
        [question] = utterance.commands(best.intent, best.kind, part.text, part.details)
        has_a_time_or_place = best.kind != "rooms" and (part.details.when or part.details.location)
        if await _answerable(part, best, utterance, clearly=bool(has_a_time_or_place)):
            return [question.model_copy(update={"kind": ""})]
        if best.kind == "rooms" and not _names_a_room(part, utterance):
            passages = (await utterance.documents(part.text)).passages[:1]
            if any(each.match == "clear" and each.words for each in passages):
                return [question.model_copy(update={"kind": ""})]
        if await _is_of_another(part, best, utterance):
            question.slots["about"] = await _subjects(part, best, utterance)
        return [question]
    if not await _is_of_another(part, best, utterance):
        return utterance.commands(best.intent, best.kind, part.text, part.details)
    if not utterance.job(best).writes and asks(part.text):
        return _for("answer", "", part, utterance)
    return await _passed_on(
        part, Candidate(serving(utterance.situation.intents, "pass_on"), "pass_on", 1), utterance
    )


def _names_a_room(part: Part, utterance: Utterance) -> bool:
    details = part.details
    return bool(details.room_id or details.booking_id or details.table) or utterance.speaks_of_a_room(
        part.text
    )


async def _is_of_another(part: Part, best: Candidate, utterance: Utterance) -> bool:
    features = words_of(" ".join(utterance.features(part.text)))
    subjects = [] if _names_a_room(part, utterance) else await _subjects(part, best, utterance)
    others = [each for each in subjects if words_of(each) - features and not utterance.features(each)]
    # In "the bus is late, we'll be there at ten" the bus is only the reason.
    clauses = [bare(each) for each in clauses_of(part.text)[:MOST_CLAUSES]] if others else []
    rankings = await asyncio.to_thread(utterance.rank, clauses) if len(clauses) > 1 else []
    return bool(others) and not any(
        heard.intent == best.intent
        and heard.probability >= VERY_SURE
        and not any(map(plain(clause).count, others))
        for clause, (heard, *_) in zip(clauses, rankings, strict=False)
    )


async def _passed_on(part: Part, best: Candidate, utterance: Utterance) -> list[Start]:
    """What the documents say of it comes first."""
    situation, asked = utterance.situation, utterance.situation.known.question
    request = utterance.commands(best.intent, best.kind, part.text, part.details)
    if (
        situation.role == "staff"
        and asks(part.text)
        and await _answerable(part, best, utterance, clearly=False)
    ):
        return _for("answer", "", part, utterance)
    if situation.role == "staff" or best.kind == "vague":
        return request
    subjects = await _subjects(part, Candidate(FRAGMENT, "", 1), utterance) if best.kind or asked else []
    # "It keeps dropping" is about what they have just asked.
    leans = asked and len(part.text) <= _LONGEST_FOLLOW_UP and not asked.kind
    if asked and leans and (has_cue(part.text, "points_back") or not subjects or len(part.text.split()) == 1):
        request = _after_the_answer(request, asked.text)
    if not best.kind:
        if asks(part.text) and await _answerable(part, best, utterance, clearly=False):
            subjects = await _subjects(part, best, utterance)
        elif request[0].text == part.text:
            return request
    if not subjects:
        return request
    [aside] = _for("answer", "aside", part, utterance)
    return [aside.model_copy(update={"text": request[0].text, "slots": {"about": subjects}}), *request]


async def _unsure(part: Part, best: Candidate, utterance: Utterance) -> list[Start]:
    if shown := _shown(part, utterance):
        return shown
    if part.best.intent == FRAGMENT and part.details.has_facts:
        return []
    job, details = utterance.job(best), part.details
    # A job that shares its chance with its kin is likelier than it seems. An approval still guards it.
    kin = [each for each in part.ranking[:3] if each is best or job.is_kin(utterance.job(each))]
    if sum(each.probability for each in kin) >= (LIKELY if _is_trouble(part) else SURE) or (
        (details.room_id or utterance.features(part.text)) and details.when and job.hints.revises
    ):
        if trouble := next((each for each in kin if utterance.serves(each, "pass_on")), None):
            return await _passed_on(part, trouble, utterance)
        if _is_of_rooms(job):
            return await _of_a_room(part, best, utterance)
    if await _answerable(part, best, utterance, clearly=not asks(part.text)):
        return _for("answer", "", part, utterance)
    if asks(part.text) and any(utterance.serves(each, "answer") for each in part.ranking[:2]):
        return _for("answer", "", part, utterance)
    trouble = next((each for each in part.ranking[:2] if utterance.serves(each, "pass_on")), None)
    is_a_wish = trouble and trouble.probability >= _WORTH_OFFERING and not asks(part.text)
    if trouble and is_a_wish and await _is_of_another(part, Candidate(FRAGMENT, "", 1), utterance):
        return await _passed_on(part, replace(trouble, kind=trouble.kind or "pass_on"), utterance)
    if (
        utterance.serves(best, "pass_on")
        and best.probability >= UNSURE
        and (
            details.priority_level
            or (len(words_of(part.text)) >= _A_WHOLE_MATTER and not asks(part.text))
            or details.customer_id
            or best.kind == "vague"
            or await _subjects(part, Candidate(FRAGMENT, "", 1), utterance)
        )
    ):
        return await _passed_on(part, best, utterance)
    return []


def _shown(part: Part, utterance: Utterance) -> list[Start]:
    """A look changes nothing, and it is why someone types a ticket's number, or a room and a time."""
    details, situation = part.details, utterance.situation
    given = {*details.model_dump(exclude_none=True)}
    if situation.role != "staff" or details.when or details.updates:
        given -= {"customer_name"}
    elif details.phone or details.email:
        given |= {"customer_name"}
    for job in situation.intents.values():
        if job.hints.shows and given >= {*job.hints.shows}:
            return utterance.commands(job.name, "", part.text, details)
    return []


async def _subjects(part: Part, best: Candidate, utterance: Utterance) -> list[str]:
    """The message's words that stand in the documents, and are not usual for that job or for a room's."""
    intents = utterance.situation.intents

    def is_near(label: Label) -> bool:
        if (job := intents.get(label[0])) is None or label == (best.intent, best.kind) or "chatter" in job.on:
            return True
        return "answer" not in job.on and (job.name == best.intent or _is_of_rooms(job))

    def is_unusual(text: str) -> bool:
        # A kind of question has few examples and no stories, so one use of a word will do.
        own = (best.intent, best.kind) if best.kind and utterance.serves(best, "answer") else None
        words = utterance.vocabulary.lacking(words_of(text), lambda label: label == own)
        return bool(utterance.vocabulary.lacking(words, is_near, _USUAL))

    if not is_unusual(part.text):
        return []
    used = (await utterance.documents(part.text)).used_words
    if part.details.when:
        used = [word for word in used if not read_when(word, utterance.situation.now)]
    return [word for word in used if is_unusual(word)]


async def _answerable(part: Part, best: Candidate, utterance: Utterance, *, clearly: bool) -> bool:
    """Whether a passage answers, by a word that the job does not account for."""
    if not (subjects := await _subjects(part, best, utterance)):
        return False
    found = await utterance.documents(part.text)
    passages = found.passages[:1] or [each for each in found.nearest[:1] if each.match == "possible"]
    return any({*each.words} & {*subjects} and (each.match == "clear" or not clearly) for each in passages)


def _for(event: Event, kind: str, part: Part, utterance: Utterance) -> list[Start]:
    return utterance.commands(serving(utterance.situation.intents, event), kind, part.text, part.details)


def _after_the_answer(requests: list[Start], question: str) -> list[Start]:
    """Staff read a request without the thread, so it holds the question too."""
    return [each.model_copy(update={"text": f"{question}\n{each.text}"}) for each in requests]


def _is_of_rooms(job: Intent) -> bool:
    """Whether a guest could take it for a way to book, cancel or price anything else."""
    return "room_id" in job.slots.model_fields and len(job.roles) > 1 and not job.hints.verbatim


def _is_trouble(part: Part) -> bool:
    return part.details.sentiment == "negative" and not asks(part.text)
