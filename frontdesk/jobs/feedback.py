"""Takes a piece of feedback."""

from pydantic import Field

from frontdesk.domain.calls import call_to
from frontdesk.domain.harm import mentions_harm
from frontdesk.domain.records.feedback import DeletedFeedback, Feedback, FeedbackList
from frontdesk.domain.slots import Sentiment
from frontdesk.jobs import contact
from frontdesk.jobs.definition import define_job, examples_of
from frontdesk.jobs.job import Ask, Finish, Job, Progress, Steps, UseTool
from frontdesk.jobs.slots import Contact, LocationId
from frontdesk.understanding.phrases import has_cue
from frontdesk.understanding.reader import QUOTED, Hints
from frontdesk.understanding.slots.ratings import closing_rating

_ANONYMOUS = "Anonymous"
_LONGEST_BARE_RATING = 40


class Review(Contact, frozen=True):
    rating: int | None = Field(None, ge=1, le=5, description="Only a score that they give now, out of 5")
    sentiment: Sentiment | None = None
    topic_sentiments: dict[str, Sentiment] | None = Field(None, description="By feedback topic")
    location: LocationId | None = None
    said_earlier: str | None = Field(
        None,
        description="If the feedback is in an earlier message: that, word for word",
        json_schema_extra={QUOTED: True},
    )


def _add_rating(finished: Progress, later: Progress) -> Progress | None:
    """A rating sent by itself belongs to the feedback before it. More words are feedback of their own."""
    rating = Review.of(later).rating
    if rating and len(later.text) <= _LONGEST_BARE_RATING and "feedback_id" in finished.notes:
        return finished.turned_to(finished.intent, "rating").with_slots(rating=rating)
    return None


@define_job(
    examples=examples_of("give_feedback"),
    slots=Review,
    writes=True,
    kinds={
        "announce": "they want to give feedback or complain, but have not yet said what",
        "rating": "only a score, for the feedback just stored",
        "withdraw": "takes back the feedback just stored",
    },
    tools=[
        "feedback.collect_feedback",
        "feedback.rate_feedback",
        "feedback.analyze_sentiment",
        "feedback.withdraw_feedback",
    ],
    relays=True,
    follow_up=_add_rating,
    on=["opinion"],
    hints=Hints(verbatim=True, kin=["check_status"], needs={"withdraw": "feedback"}),
)
def give_feedback(job: Job[Review]) -> Steps:
    """Stores their message at once as praise, a complaint or an opinion of the business.

    Staff follow complaints up. Not for questions, requests or spam.
    """
    say, slots, progress = job.say, job.slots, job.progress
    if progress.kind in ("announce", "complaint"):
        announced = progress.with_notes(is_complaint=progress.kind == "complaint")
        return Ask(say("feedback.ask"), "text", progress=announced)
    if progress.kind == "withdraw":
        return (yield from _withdraw(job))
    if progress.notes.get("is_complaint"):
        # "I ordered a latte and got an americano" has no word of blame in it.
        topics = slots.topic_sentiments or {}
        if "negative" not in topics.values():
            topics = dict.fromkeys(topics, "negative")
        job.slots = slots = slots.model_copy(update={"sentiment": "negative", "topic_sentiments": topics})
        job.progress = progress = progress.with_slots(sentiment="negative")
    rated = progress.notes.get("feedback_id") or job.known.feedback_id
    if progress.kind == "rating" and rated and slots.rating:
        call = call_to("feedback.rate_feedback", feedback_id=rated, rating=slots.rating)
        entry = yield from job.use(
            Feedback, UseTool(call=call, summary=say("feedback.rate", rating=slots.rating))
        )
        return _finish(job, entry, say("feedback.rated", rating=entry.rating))
    text = slots.said_earlier or progress.text
    call = call_to(
        "feedback.collect_feedback",
        customer_name=slots.customer_name or job.known.customer_name or _ANONYMOUS,
        feedback=text,
        rating=closing_rating(text) or slots.rating,
        location=job.place,
        contact=contact.details(job) if job.caller.role == "visitor" else None,
        sentiment=slots.sentiment,
        topics=slots.sentiment and (slots.topic_sentiments or {}),
    )
    step = UseTool(call=call, summary=say("feedback.store", text=say.quote(text)))
    entry = yield from job.use(Feedback, step)
    return _finish(job, entry, _thanks(job, entry))


def _withdraw(job: Job[Review]) -> Steps:
    say, feedback_id = job.say, job.known.feedback_id
    given = yield from job.read(FeedbackList, "feedback.list_feedback")
    if (entry := next((each for each in given.feedback if each.feedback_id == feedback_id), None)) is None:
        return Finish(say("feedback.nothing_to_remove"))
    call = call_to("feedback.withdraw_feedback", feedback_id=feedback_id)
    yield from job.use(
        DeletedFeedback, UseTool(call=call, summary=say("feedback.remove", text=say.quote(entry.feedback)))
    )
    others = [each for each in job.known.own_complaints if each != feedback_id]
    return Finish(say("feedback.removed"), {"feedback_id": None, "own_complaints": others})


def _finish(job: Job[Review], entry: Feedback, thanks: str) -> Finish:
    progress = job.progress.with_notes(feedback_id=entry.feedback_id)
    if job.caller.role != "visitor" or not (entry.sentiment == "negative" or mentions_harm(entry.feedback)):
        return Finish(thanks, {"feedback_id": entry.feedback_id}, progress)
    invitation, known = contact.invite(job)
    known["own_complaints"] = contact.with_latest(job.known.own_complaints, entry.feedback_id)
    reach = (
        job.say("contact.kept", contact=entry.contact) if entry.contact and not progress.kind else invitation
    )
    return Finish(job.say.sentences(thanks, reach), known | {"feedback_id": entry.feedback_id}, progress)


def _thanks(job: Job[Review], entry: Feedback) -> str:
    say, feeling = job.say, entry.sentiment
    if harm := mentions_harm(entry.feedback):
        feeling = "negative"
    elif feeling == "positive" and (
        entry.rating == 3
        or "negative" in (job.slots.topic_sentiments or {}).values()
        or has_cue(entry.feedback, "contrasts")
    ):
        # Delight would be a poor answer to praise that comes with a complaint.
        feeling = "neutral"
    if entry.customer_name == _ANONYMOUS:
        opening = say(f"feedback.{feeling}")
    else:
        opening = say(f"feedback.{feeling}_by_name", name=entry.customer_name)
    topics = [job.business.topic_name(each, say.language) for each in entry.topics]
    about = say.series(topics) if topics else ""
    stored = say(
        "feedback.stored",
        about=about and say("feedback.about", topics=about),
        rating=say("feedback.with_rating", rating=entry.rating) if entry.rating else "",
    )
    what_next = say("feedback.harm" if harm else "feedback.what_next") if feeling == "negative" else ""
    return say.sentences(opening, stored, what_next)
