"""Takes a piece of feedback."""

from frontdesk.domain.calls import call_to
from frontdesk.domain.harm import mentions_harm
from frontdesk.domain.records.feedback import Feedback
from frontdesk.jobs import contact
from frontdesk.jobs.job import Ask, Finish, Job, JobType, Progress, Steps, UseTool
from frontdesk.understanding.reader import Request

_ANONYMOUS = "Anonymous"
_LONGEST_BARE_RATING = 40


def give_feedback(job: Job) -> Steps:
    say, slots, progress = job.say, job.slots, job.progress
    if progress.kind == contact.KIND:
        return (yield from contact.attach(job))
    if progress.kind == "announce":
        return Ask(say("feedback.ask"), "text")
    if progress.kind == "withdraw":
        given = say.quote(progress.notes.get("after", {}).get("text", ""), 300)
        message = progress.turned_to("support_request", "message").with_notes(after={})
        asked = message.model_copy(update={"text": say("feedback.remove", text=given)})
        return Finish(say("feedback.cannot_remove"), progress=asked, offer=job.tell("rooms.offer_staff"))
    if progress.kind == "rating":
        call = call_to(
            "feedback.rate_feedback", feedback_id=progress.notes["feedback_id"], rating=slots.rating
        )
        entry = yield from job.use(
            Feedback, UseTool(call=call, summary=say("feedback.rate", rating=slots.rating))
        )
        return _finish(job, entry, say("feedback.rated", rating=entry.rating))
    call = call_to(
        "feedback.collect_feedback",
        customer_name=slots.customer_name or job.known.customer_name or _ANONYMOUS,
        feedback=progress.text,
        rating=slots.rating,
        location=job.place,
        contact=contact.details(job) if job.caller.role == "visitor" else None,
        sentiment=slots.sentiment,
        topics=slots.sentiment and (slots.topic_sentiments or {}),
    )
    step = UseTool(call=call, summary=say("feedback.store", text=say.quote(progress.text)))
    entry = yield from job.use(Feedback, step)
    return _finish(job, entry, _thanks(job, entry))


def _finish(job: Job, entry: Feedback, thanks: str) -> Finish:
    progress = job.progress.with_notes(feedback_id=entry.feedback_id)
    if job.caller.role != "visitor" or not (entry.sentiment == "negative" or mentions_harm(entry.feedback)):
        return Finish(thanks, progress=progress)
    invitation, known = contact.invite(job)
    known["own_complaints"] = contact.with_latest(job.known.own_complaints, entry.feedback_id)
    reach = (
        job.say("contact.kept", contact=entry.contact) if entry.contact and not progress.kind else invitation
    )
    return Finish(job.say.sentences(thanks, reach), known, progress)


def _thanks(job: Job, entry: Feedback) -> str:
    say, feeling = job.say, entry.sentiment
    if harm := mentions_harm(entry.feedback):
        feeling = "negative"
    elif feeling == "positive" and (
        entry.rating == 3 or "negative" in (job.slots.topic_sentiments or {}).values()
    ):
        # Delight would be a poor answer to praise that comes with a complaint.
        feeling = "neutral"
    if entry.customer_name == _ANONYMOUS:
        opening = say(f"feedback.{feeling}")
    else:
        opening = say(f"feedback.{feeling}_by_name", name=entry.customer_name)
    about = say.series(say.word("topics", topic) for topic in entry.topics) if entry.topics else ""
    stored = say(
        "feedback.stored",
        about=about and say("feedback.about", topics=about),
        rating=say("feedback.with_rating", rating=entry.rating) if entry.rating else "",
    )
    what_next = say("feedback.harm" if harm else "feedback.what_next") if feeling == "negative" else ""
    return say.sentences(opening, stored, what_next)


def _add_rating(finished: Progress, request: Request) -> Progress | None:
    """A rating sent by itself belongs to the feedback before it. More words are feedback of their own."""
    only_a_rating = request.slots.rating and len(request.text) <= _LONGEST_BARE_RATING
    if only_a_rating and "feedback_id" in finished.notes:
        return finished.turned_to(finished.intent, "rating").with_slots(rating=request.slots.rating)
    return None


JOB = JobType(give_feedback, follow_up=_add_rating)
