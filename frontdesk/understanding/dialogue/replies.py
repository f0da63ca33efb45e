"""Tells a reply to the job under way, or a correction of it, from a fresh request."""

from frontdesk.understanding.answers import PROPOSALS, last_clause
from frontdesk.understanding.details import Details
from frontdesk.understanding.dialogue.confidence import FOR_STAFF
from frontdesk.understanding.dialogue.phrases import has_cue, is_only, is_question, opens_with
from frontdesk.understanding.dialogue.requests import Heard, Request
from frontdesk.understanding.inquiries import is_inquiry, refines
from frontdesk.understanding.ranking import FRAGMENT, Candidate
from frontdesk.understanding.reader import Answer, Situation

_SURE = 0.8
_UNSURE = 0.4
_LONGEST_REASON = 30
_ROOM = ("when", "room_id", "people", "location", "choice", "wishes", "unwanted_rooms")
_CONTACT = ("customer_name", "email", "phone")
_TICKETS = ("ticket_id", "priority_level", "choice")
_TAKES = {
    "book_room": (*_ROOM, *_CONTACT),
    "find_room": _ROOM,
    "cancel_booking": ("when", "room_id", "booking_id", "choice", "several"),
    "list_bookings": ("when", "room_id", "period"),
    "give_feedback": ("rating", "customer_name", "location"),
    "analyze_feedback": ("period", "location"),
    "support_request": ("priority_level", "customer_id", *_CONTACT),
    "check_status": ("ticket_id", "choice"),
    "customer_lookup": ("customer_id", "customer_name", "choice"),
    "list_customers": ("account_status", "with_open_tickets", "max_results", "choice"),
    "update_customer": ("updates", "field", "customer_id", *_CONTACT),
    "general_question": ("when", "room_id", "location"),
}
"""The slots that can change each job."""
_ANSWERED_BY = {"start": ("when",), "end": ("when",), "day": ("when",), "contact": _CONTACT}
_ROOM_JOBS = {"book_room", "find_room"}
_TOLD = {"give_feedback", "support_request", FRAGMENT}
_LOOSE = {"general_question", "out_of_scope"}
_NO_REQUEST = {"small_talk", "out_of_scope"}
_TOPICS_OF_A_PROPOSAL = {"price", "rooms", "ambience"}


def is_pick(heard: Candidate, slots: Details, situation: Situation) -> bool:
    """Whether it picks one of the desk's two guesses, unlike "cancel the first booking"."""
    if situation.job is not None or situation.asking != "choice" or slots.choice is None:
        return False
    return heard.intent in (FRAGMENT, *_NO_REQUEST) or heard.probability < _SURE


def about_it(text: str, situation: Situation) -> Request | None:
    """A request whose "it" can only be what is in hand, such as a booking: "how much is it?", "ditch it"."""
    may_inquire = situation.role == "staff" and situation.asking != "text"
    if may_inquire and is_inquiry(text, situation.business, situation.now.date()):
        follows = situation.job == "analyze_feedback" and refines(
            text, situation.business, situation.now.date()
        )
        return Request(intent="analyze_feedback", text=text, continues=follows)
    if situation.job in _ROOM_JOBS and has_cue(text, "prices") and is_only(text, "prices", "price_talk"):
        return Request(intent="general_question", kind="rooms", text=text)
    has_booking = situation.job in ("book_room", "list_bookings") and situation.asking is None
    # A few words of reason may come first.
    words = last_clause(text) if len(text) <= _LONGEST_REASON else text
    if has_booking and has_cue(words, "cancels") and is_only(words, "cancels", "points"):
        return Request(intent="cancel_booking", text=text)
    just_gave_feedback = (situation.job, situation.asking) == ("give_feedback", None)
    if just_gave_feedback and has_cue(words, "deletes") and is_only(words, "deletes", "points", "feedback"):
        return Request(intent="give_feedback", kind="withdraw", text=text)
    return None


def as_reply(
    text: str, heard: Candidate, slots: Details, situation: Situation, answer: Answer | None
) -> Request | None:
    """The text as a request that continues the job, if it does. `answer` is what came before it."""
    if situation.job is None or (answer == "never_mind" and heard.intent != FRAGMENT):
        return None
    # The grammar has read any correction of an order about a ticket, so this is something else.
    if situation.job == "change_ticket" and heard.intent == "support_request":
        return None
    # "Extend it" names no booking to cancel.
    if situation.job == "cancel_booking" and (heard.kind == "move" or (slots.when and slots.when.is_shift)):
        return None
    corrects = answer is not None or has_cue(text, "corrects")
    if _adjusts_room(heard, slots, situation) or _is_misheard_detail(heard, slots, situation):
        continues = True
    elif situation.asking == "text":
        continues = _is_the_text(text, heard, situation)
    elif situation.asking is None:
        continues = _follows_up(text, heard, slots, situation, corrects)
    else:
        continues = _replies(text, heard, slots, situation, corrects)
    if not continues:
        return None
    if situation.job == "book_room":
        kind = "move" if situation.asking is None else ""
    else:
        kind = heard.kind if heard.intent == situation.job else ""
    return Request(intent=situation.job, kind=kind, text=text, slots=slots, continues=True)


def settle(reading: Heard, answer: Answer, text: str, rest: str, situation: Situation) -> Heard:
    """Decides whether the answer that opened the text still stands, given the reading of the rest."""
    asked = [request for request in reading.requests if request.intent not in _NO_REQUEST]
    replies = [request for request in asked if request.continues]
    fresh = [request for request in asked if not request.continues]
    if replies and situation.asking == "text":
        # In "OK, but slow" the first word is part of the feedback.
        whole = replies[0].model_copy(update={"text": text, "slots": reading.slots})
        return reading if fresh else reading.model_copy(update={"requests": [whole]})
    if any(_changes_job(reply.slots, situation) for reply in replies):
        return reading
    if answer == "no" and situation.job == "support_request" and replies and has_cue(rest, "corrects"):
        return reading  # "No, I meant the website" mends the ticket's words.
    if answer != "yes":
        if situation.job == "book_room":
            # In "no, the meeting is cancelled" the rest is only the reason.
            fresh = [
                each
                for each in fresh
                if each.intent != "cancel_booking" or _gives(each.slots, _TAKES[each.intent])
            ]
        return reading.model_copy(update={"answer": answer, "requests": fresh, "guesses": []})
    if fresh and not replies and _leaves_job_alone(rest, fresh, situation):
        return reading.model_copy(update={"answer": answer, "requests": fresh})
    if asked or situation.job is None:
        return reading
    unchanged = Request(intent=situation.job, text=text, continues=True)
    return reading.model_copy(update={"requests": [unchanged], "guesses": []})


def _leaves_job_alone(rest: str, requests: list[Request], situation: Situation) -> bool:
    """True of "and show my tickets", but not of "but first …", "how much is it?" or "and a projector"."""
    if not opens_with(rest, "joins", "adds") or has_cue(rest, "hedges"):
        return False
    return not any(
        request.intent in (situation.job, "cancel_booking", *_ROOM_JOBS)
        or _changes_job(request.slots, situation)
        or (request.intent == "general_question" and not is_question(request.text))
        for request in requests
    )


def _adjusts_room(heard: Candidate, slots: Details, situation: Situation) -> bool:
    """Words such as "an hour later" and "a bigger one" mean something only beside the booking in hand."""
    complains = heard.intent in ("give_feedback", "support_request") and heard.probability >= _SURE
    if situation.job != "book_room" or (complains and situation.asking is None):
        return False
    return bool(slots.when and slots.when.is_shift) or bool(slots.wishes and situation.asking)


def _is_misheard_detail(heard: Candidate, slots: Details, situation: Situation) -> bool:
    """A customer's "June 3, 40 guests" answers the desk's question, however like an analysis it sounds."""
    if (
        situation.role == "staff"
        or situation.job == "give_feedback"
        or situation.asking in (None, *PROPOSALS)
    ):
        return False
    return heard.intent in FOR_STAFF and bool(slots.when or slots.people)


def _is_the_text(text: str, heard: Candidate, situation: Situation) -> bool:
    """Anything may be the feedback or the problem, short of a clear request for something else."""
    # A question may well be a complaint, but is seldom the detail that another job asks for.
    asks_aside = situation.job not in _TOLD and is_question(text) and heard.intent not in _LOOSE
    if heard.intent in (situation.job, *_TOLD) or heard.probability < (_UNSURE if asks_aside else _SURE):
        return True
    # "Ask the manager to call me" is the message that the desk is taking.
    if heard.intent == "human_handoff" and situation.kind == "message":
        return True
    return heard.intent in _LOOSE and not is_question(text)


def _replies(text: str, heard: Candidate, slots: Details, situation: Situation, corrects: bool) -> bool:
    changes = _changes_job(slots, situation)
    if heard.intent == FRAGMENT:
        # A time is no answer to "Shall I pass your question to our staff?".
        return not ((situation.job, situation.asking) == ("support_request", "yes_no") and slots.when)
    if (heard.intent, heard.kind) == ("small_talk", "") and situation.asking not in PROPOSALS:
        return not is_question(text)  # "I don't know yet" is no greeting.
    if heard.intent == situation.job:
        if situation.asking == "approval" and slots.when and has_cue(text, "another"):
            return heard.kind == "move" or has_cue(text, "corrects")
        if situation.asking != "approval" or heard.kind == "move" or corrects:
            return True
        # A whole new request leaves the first one waiting; only a correction replaces it.
        return not has_cue(text, "another") and not _stands_alone(slots, situation)
    if {heard.intent, situation.job} == _ROOM_JOBS:
        # Asking what else is free must not replace the proposal that waits.
        looks = situation.asking in PROPOSALS and heard.probability >= _SURE and not corrects
        return situation.job == "book_room" and changes and not looks
    if (heard.intent, heard.kind) == ("give_feedback", "") and _is_remark(text, slots, situation):
        return True
    if not changes:
        return heard.probability < _UNSURE and not is_question(text)
    if heard.probability < _SURE or heard.intent == "small_talk":
        return True
    if heard.intent in _LOOSE:
        return not is_question(text)
    # "My e-mail is …" and "I'm customer 4" are requests of their own, except when the desk has asked.
    return heard.intent in ("update_customer", "customer_lookup") and _answers(slots, situation)


def _is_remark(text: str, slots: Details, situation: Situation) -> bool:
    """Said of a proposal, "that's too expensive" is no review to store."""
    if situation.asking not in PROPOSALS or slots.rating is not None or has_cue(text, "adds"):
        return False
    return set(slots.topics or ()) <= _TOPICS_OF_A_PROPOSAL


def _follows_up(text: str, heard: Candidate, slots: Details, situation: Situation, corrects: bool) -> bool:
    changes = _changes_job(slots, situation)
    if situation.job == heard.intent == "give_feedback":
        return slots.rating is not None and not slots.topics
    if situation.job == "analyze_feedback":
        # "What about parking?" sounds like any question, but "what about my tickets?" is a request.
        is_request = heard.probability >= _SURE and heard.intent not in (
            situation.job,
            *_TOLD,
            *_LOOSE,
            *_NO_REQUEST,
        )
        if not is_request and refines(text, situation.business, situation.now.date()):
            return True
    if situation.job != "book_room":
        return changes and heard.intent == FRAGMENT
    if has_cue(text, "another"):
        return has_cue(text, "same") and slots.when is not None and heard.intent in (FRAGMENT, *_ROOM_JOBS)
    if heard.intent == "book_room":
        return heard.kind == "move" or (corrects and changes)
    if corrects and heard.intent == FRAGMENT:
        return True
    # "What about Friday?" and "we are 6 now" correct it too; "tomorrow at 9, then" does not.
    unclear = heard.intent == FRAGMENT or heard.probability < _UNSURE
    return unclear and changes and (is_question(text) or slots.people is not None)


def _stands_alone(slots: Details, situation: Situation) -> bool:
    if situation.job == "book_room":
        return bool(slots.when and slots.when.day and slots.when.start)
    return situation.job not in ("support_request", "cancel_booking") or not _changes_job(slots, situation)


def _changes_job(slots: Details, situation: Situation) -> bool:
    of_tickets = situation.job in ("change_ticket", "list_tickets")
    job = situation.intents.get(situation.job or "")
    declared = tuple(job.slots.model_fields) if job and job.slots is not Details else ()
    takes = _TICKETS if of_tickets else _TAKES.get(situation.job or "", declared)
    return _gives(slots, takes) or _answers(slots, situation)


def _answers(slots: Details, situation: Situation) -> bool:
    asking = situation.asking or ""
    return _gives(slots, _ANSWERED_BY.get(asking, (asking,)))


def _gives(slots: Details, names: tuple[str, ...]) -> bool:
    return any(getattr(slots, name, None) is not None for name in names)
