"""Stores feedback, and gives it back to whoever gave it."""

from collections.abc import Sequence
from typing import Annotated, Any

import sqlalchemy as sa
from pydantic import Field

from frontdesk.database.outbox import alert_staff, queue_run
from frontdesk.database.tables.feedback import feedback as entries
from frontdesk.database.tables.feedback import feedback_topics
from frontdesk.domain.errors import Missing
from frontdesk.domain.harm import mentions_harm
from frontdesk.domain.records.feedback import NEGATIVE_FEEDBACK_ALERT, Feedback, FeedbackList
from frontdesk.domain.slots import Opinion, Sentiment
from frontdesk.mcp_servers.arguments import Count, Name, Number, Words
from frontdesk.mcp_servers.customers import fetch_customer
from frontdesk.mcp_servers.server import Resource, Tool
from frontdesk.mcp_servers.work import Host, Work

ANONYMOUS = "Anonymous"
Rating = Annotated[int, Field(ge=1, le=5)]
Contact = Annotated[str, Field(min_length=1, max_length=500)]

QUOTED = 4000
"""How many characters of a piece of feedback an alert keeps."""


def collect_feedback(
    work: Work,
    customer_name: Annotated[str, Field(max_length=200)],
    feedback: Words,
    rating: Rating | None = None,
    location: Name | None = None,
    sentiment: Sentiment | None = None,
    topics: dict[Name, Sentiment] | None = None,
    contact: Contact | None = None,
    *,
    opinion: Opinion,
) -> Feedback:
    """Stores a piece of feedback. Its sentiment and topics are read from the text unless they are given.

    Staff are alerted to a complaint, and can answer it at `contact`, an e-mail address or phone number.
    """
    work.business.check_location(location)
    customer_id = work.caller.customer_id
    if customer_id is not None:
        account = fetch_customer(work, customer_id)
        customer_name = account.name if customer_name in ("", ANONYMOUS) else customer_name
    insert = entries.insert().values(
        customer_name=customer_name or ANONYMOUS,
        customer_id=customer_id,
        feedback=feedback,
        rating=rating,
        sentiment=weighed(sentiment or opinion.sentiment, rating),
        location=location,
        status="received",
        contact=contact,
        # Staff pass on what others said, so a reply does not belong in their thread.
        thread_id=None if work.caller.is_staff else work.thread_id,
        made_by=work.caller.key,
        created_at=work.now,
    )
    row = work.connection.execute(insert.returning(entries)).one()
    for topic, feeling in work.business.filed(opinion.topics if topics is None else topics).items():
        work.connection.execute(
            feedback_topics.insert().values(feedback_id=row.id, topic=topic, sentiment=feeling)
        )
    if harm := mentions_harm(feedback):
        about = {"location": location, "feedback_id": row.id, "words": feedback[:QUOTED]}
        alert_staff(work.connection, "safety", made_by=row.made_by, now=work.now, **about)
    if harm or row.sentiment == "negative":
        _follow_up(work, row.id)
    return as_feedback(work, [row])[0]


def rate_feedback(work: Work, feedback_id: Number, rating: Rating) -> Feedback:
    """Adds or corrects the rating of the caller's own feedback."""
    own = sa.and_(entries.c.id == feedback_id, work.own(entries))
    sentiment = work.connection.scalar(sa.select(entries.c.sentiment).where(own))
    if sentiment is None:
        raise Missing(f"You gave no feedback numbered {feedback_id}.")
    change = entries.update().where(own).values(rating=rating, sentiment=weighed(sentiment, rating))
    row = work.connection.execute(change.returning(entries)).one()
    if row.sentiment == "negative" and sentiment != "negative":
        _follow_up(work, row.id)
    return as_feedback(work, [row])[0]


def analyze_sentiment(work: Work, text: Words, *, opinion: Opinion) -> Opinion:
    """The sentiment of a text, overall and for each topic in it. Stores nothing."""
    return opinion.model_copy(update={"topics": work.business.filed(opinion.topics)})


def list_feedback(work: Work, max_results: Count = 5) -> FeedbackList:
    """The feedback that the caller gave, newest first."""
    return _newest(work, work.own(entries), max_results)


def recent(work: Work) -> FeedbackList:
    """The twenty newest pieces of feedback."""
    work.require_staff()
    return _newest(work, sa.true(), 20)


def as_feedback(work: Work, rows: Sequence[sa.Row[Any]]) -> list[Feedback]:
    topics: dict[int, list[str]] = {row.id: [] for row in rows}
    query = sa.select(feedback_topics).where(feedback_topics.c.feedback_id.in_(topics))
    for each in work.connection.execute(query.order_by(feedback_topics.c.topic)):
        topics[each.feedback_id].append(each.topic)
    return [
        Feedback.model_validate(
            {
                **row._mapping,
                "feedback_id": row.id,
                "topics": topics[row.id],
                "created_at": work.written(row.created_at),
            }
        )
        for row in rows
    ]


def _newest(work: Work, wanted: sa.ColumnElement[bool], count: int) -> FeedbackList:
    query = sa.select(entries).where(wanted).order_by(entries.c.created_at.desc(), entries.c.id.desc())
    return FeedbackList(feedback=as_feedback(work, work.connection.execute(query.limit(count)).all()))


def _follow_up(work: Work, feedback_id: int) -> None:
    if work.business.workflows.negative_feedback_alert.enabled:
        queue_run(
            work.connection, NEGATIVE_FEEDBACK_ALERT, str(feedback_id), now=work.now, feedback_id=feedback_id
        )


def weighed(sentiment: Sentiment, rating: int | None) -> Sentiment:
    """The person's own stars outweigh a reading of their words."""
    if rating is None or rating == 3:
        return sentiment
    return "positive" if rating > 3 else "negative"


async def _read_opinion(host: Host, args: dict[str, Any]) -> dict[str, Any]:
    if args.get("sentiment") and args.get("topics") is not None:
        return {"opinion": Opinion(sentiment=args["sentiment"], confidence=1, topics=args["topics"])}
    return {"opinion": await host.opinion(args.get("feedback") or args["text"])}


TOOLS = [
    Tool(collect_feedback, writes=True, prepare=_read_opinion),
    Tool(rate_feedback, writes=True),
    Tool(analyze_sentiment, prepare=_read_opinion),
    Tool(list_feedback),
]
RESOURCES = [Resource("feedback://recent", recent)]
