"""Tells a reply to the job under way, or a correction of it, from a fresh request."""

from frontdesk.understanding.answers import PROPOSALS
from frontdesk.understanding.commands import Start
from frontdesk.understanding.details import Details
from frontdesk.understanding.dialogue.utterance import Part, Utterance
from frontdesk.understanding.phrases import has_cue, is_question, opens_with
from frontdesk.understanding.ranking import FRAGMENT, LIKELY, SURE, UNSURE, VERY_SURE
from frontdesk.understanding.reader import Answer, Intent
from frontdesk.understanding.slots.filling import takes_any_words

_ANSWERED_BY = {
    "start": ("when",),
    "end": ("when",),
    "day": ("when",),
    "contact": ("customer_name", "email", "phone"),
    "customer_id": ("customer_id", "email", "phone"),
}
_TOPICS_OF_A_PROPOSAL = {"price", "rooms", "ambience"}


def as_reply(part: Part, utterance: Utterance, answer: Answer | None) -> list[Start]:
    """The words as a command that continues the job, if they do. `answer` is what came before them."""
    situation, heard = utterance.situation, part.best
    job = situation.intents.get(situation.job or "")
    if job is None or (answer == "never_mind" and heard.intent != FRAGMENT):
        return []
    kind = heard.kind if heard.intent == job.name and not (job.hints.revises and situation.asking) else ""
    reply = utterance.commands(job.name, kind, part.text, part.in_reply, "set")
    gives = _changes(job, reply[0], part.in_reply, situation.asking)
    gives |= "features" in job.slots.model_fields and bool(utterance.features(part.text))
    corrects = answer is not None or has_cue(part.text, "corrects")
    if _adjusts(job, part, utterance):
        continues = True
    elif situation.asking is None:
        continues = _follows_up(job, part, utterance, gives, corrects)
    elif takes_any_words(job.slots, situation.asking):
        continues = _is_the_text(job, part, utterance)
    else:
        continues = _replies(job, part, utterance, gives, corrects)
    return reply if continues else []


def settled(
    answer: Answer, commands: list[Start], rest: str, utterance: Utterance
) -> tuple[Answer | None, list[Start]]:
    """Whether the answer that opened the message still stands, given the commands made of the `rest`."""
    situation = utterance.situation
    job = situation.intents.get(situation.job or "")
    asked = [each for each in commands if not utterance.asks_nothing(each)]
    replies, fresh = ([each for each in asked if each.do == do] for do in ("set", "start"))
    if job is None:
        return None if answer == "yes" else answer, commands if answer == "yes" else fresh
    details = utterance.details(rest, in_reply=True)
    if any(_changes(job, each, details, situation.asking) for each in replies):
        return None, commands
    if answer == "no" and job.hints.verbatim and replies and has_cue(rest, "corrects"):
        return None, commands  # "No, I meant the website" mends the words.
    if answer != "yes":
        # In "no, the meeting is cancelled" the rest is only the reason.
        fresh = [each for each in fresh if not utterance.serves(each, "opinion") or has_cue(rest, "adds")]
        return answer, [
            each for each in fresh if each.has_details or not _share_a_thing(job, utterance.job(each))
        ]
    if fresh and not replies and _leaves_job_alone(job, rest, fresh, utterance):
        return answer, fresh
    return None, commands if asked else [Start(do="set", intent=job.name, text=rest)]


def _leaves_job_alone(job: Intent, rest: str, requests: list[Start], utterance: Utterance) -> bool:
    """True of "and show my tickets", but not of "but first …", "how much is it?" or "and a projector"."""
    if not opens_with(rest, "joins", "adds") or has_cue(rest, "hedges"):
        return False
    [as_change, *_] = utterance.commands(job.name, "", rest, utterance.details(rest), "set")
    return not as_change.has_details and not any(
        each.intent == job.name
        or _share_a_thing(job, utterance.job(each))
        or utterance.serves(each, "pass_on")
        or (utterance.serves(each, "answer") and not is_question(each.text))
        for each in requests
    )


def _share_a_thing(job: Intent, other: Intent) -> bool:
    fields = job.slots.model_fields.keys() & other.slots.model_fields.keys()
    return job.is_kin(other) or (other.writes and "booking_id" in fields)


def _changes(job: Intent, reply: Start, details: Details, asking: str | None) -> bool:
    return (reply.has_details and job.slots is not Details) or _answers(details, asking)


def _answers(details: Details, asking: str | None) -> bool:
    return any(getattr(details, name, None) for name in _ANSWERED_BY.get(asking or "", (asking or "",)))


def _adjusts(job: Intent, part: Part, utterance: Utterance) -> bool:
    """Words such as "an hour later" and "a bigger one" mean something only beside the job in hand."""
    heard, details, asking = part.best, part.in_reply, utterance.situation.asking
    is_another = heard.intent not in (job.name, FRAGMENT) and heard.probability >= SURE
    if details.wishes and asking and "wishes" in job.slots.model_fields:
        return True
    return bool(job.hints.revises and details.when and details.when.is_shift) and not (
        is_another and utterance.job(heard).writes
    )


def _is_the_text(job: Intent, part: Part, utterance: Utterance) -> bool:
    """Anything may be the answer to an open question, short of a clear request for something else."""
    heard, asks = part.best, is_question(part.text)
    if heard.intent in (job.name, FRAGMENT) or utterance.serves(heard, "opinion", "pass_on", "contact"):
        return True
    if utterance.serves(heard, "chatter") and not heard.kind and "opinion" not in job.on:
        return True
    # "Ask the manager to call me" is the message that the desk is taking.
    if utterance.serves(heard, "nobody_came") and utterance.situation.kind == "message":
        return True
    if utterance.serves(heard, "answer", "off_topic"):
        return not asks or heard.probability < SURE
    if not (asks or utterance.job(heard).writes or heard.probability >= VERY_SURE):
        return True  # "He was overcharged last month" only sounds like a request for last month's takings.
    # A question may well be a complaint, but is seldom the detail that another job asks for.
    return heard.probability < (UNSURE if asks and not job.hints.verbatim else SURE) or (
        not job.hints.verbatim and not asks and len(part.text.split()) == 1 and part.text.isascii()
    )


def _replies(job: Intent, part: Part, utterance: Utterance, gives: bool, corrects: bool) -> bool:
    heard, text, details, situation = part.best, part.text, part.in_reply, utterance.situation
    asking, other = situation.asking, utterance.job(heard)
    if asking == "yes_no" and "pass_on" in job.on and not (details.email or details.phone):
        return False  # Only a yes answers "Shall I pass your question to our staff?".
    if heard.intent == FRAGMENT or (asking == "customer_id" and (details.email or details.phone)):
        return True
    if utterance.serves(heard, "chatter") and not heard.kind:
        return not is_question(text)  # "I don't know yet" is no greeting.
    if other is job:
        return asking != "approval" or _corrects_the_proposal(job, part, utterance, gives, corrects)
    if job.hints.revises and job.is_kin(other):
        # Asking what else is free must not replace the proposal that waits.
        return gives and not (asking in PROPOSALS and heard.probability >= SURE and not corrects)
    # Said of a proposal, "that's too expensive" is no review to store.
    is_remark = asking in PROPOSALS and set(details.topics or ()) <= _TOPICS_OF_A_PROPOSAL
    if (
        utterance.serves(heard, "opinion")
        and is_remark
        and not (heard.kind or details.rating or has_cue(text, "adds"))
    ):
        return True
    if not gives:
        return heard.probability < UNSURE and not is_question(text)
    if heard.kind in other.hints.revises and heard.probability >= LIKELY:
        return False  # "Extend it" names no booking to cancel.
    if heard.probability < SURE or utterance.serves(heard, "chatter", "contact"):
        return True
    if utterance.serves(heard, "answer", "off_topic"):
        return not is_question(text)
    # "My e-mail is …" and "I'm customer 4" are requests of their own, except when the desk has asked.
    return _answers(details, asking) and not (other.hints.verbatim or "when" in other.slots.model_fields)


def _corrects_the_proposal(
    job: Intent, part: Part, utterance: Utterance, gives: bool, corrects: bool
) -> bool:
    """A whole new request leaves the first one waiting. Only a correction replaces it."""
    kind, when = part.best.kind, part.in_reply.when
    revises = kind in job.hints.revises
    if job.hints.read and not job.hints.revises and kind != utterance.situation.kind:
        return False
    if has_cue(part.text, "another"):
        return revises or (has_cue(part.text, "corrects") if when else corrects)
    if revises or corrects or (gives and part.best.probability < LIKELY):
        return True
    return (
        not (when and when.day and when.start)
        if job.hints.revises
        else gives and "booking_id" in job.slots.model_fields
    )


def _follows_up(job: Intent, part: Part, utterance: Utterance, gives: bool, corrects: bool) -> bool:
    """The job has just finished."""
    heard, text, details = part.best, part.text, part.in_reply
    if "opinion" in job.on and heard.intent == job.name:
        return details.rating is not None and not details.topics
    if not job.hints.revises:
        return gives and heard.intent == FRAGMENT
    if heard.intent == job.name and heard.kind:
        return True
    if has_cue(text, "another", "same") and not corrects:
        is_of_it = heard.intent in (FRAGMENT, job.name) or job.is_kin(utterance.job(heard))
        return is_of_it and has_cue(text, "same") and details.when is not None
    if heard.intent == job.name:
        return corrects and gives and not has_cue(text, "another")
    if corrects and heard.intent == FRAGMENT:
        return True
    # "What about Friday?" and "we are 6 now" correct it too; "tomorrow at 9, then" does not.
    is_unclear = heard.intent == FRAGMENT or heard.probability < UNSURE
    return is_unclear and gives and (is_question(text) or details.people is not None)
