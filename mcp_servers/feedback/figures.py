"""Counts feedback in SQL, so that no figure ever comes from a model."""

from datetime import date, timedelta
from typing import Any

import sqlalchemy as sa

from database.tables.feedback import feedback, feedback_topics
from domain.errors import Invalid
from domain.figures import Figures, Span, Theme
from mcp_servers.arguments import Day, Name, check_location
from mcp_servers.server import Resource, Tool
from mcp_servers.work import Work

_DAY = timedelta(days=1)
_USUAL_DAYS = 28


def summarize_feedback(
    work: Work, first_day: Day | None = None, last_day: Day | None = None, location: Name | None = None
) -> Figures:
    """Counts, ratings and themes for those days (the last 28 unless given), beside as many days before."""
    work.require_staff()
    check_location(work, location)
    last_day = last_day or work.today
    first_day = first_day or last_day - (_USUAL_DAYS - 1) * _DAY
    if first_day > last_day:
        raise Invalid(f"first_day {first_day} is after last_day {last_day}.", field="first_day")
    length = last_day - first_day + _DAY
    here = feedback.c.location == location if location else sa.true()
    everything = sa.select(sa.func.count()).select_from(feedback).where(here)
    return Figures(
        current=_span(work, first_day, last_day, here),
        previous=_span(work, first_day - length, first_day - _DAY, here),
        themes=_themes(work, sa.and_(here, _during(work, first_day, last_day))),
        location=location,
        all_time=work.connection.execute(everything).scalar_one(),
    )


def summary(work: Work) -> Figures:
    """Figures and themes for the last four weeks."""
    return summarize_feedback(work)


def _during(work: Work, first: date, last: date) -> sa.ColumnElement[bool]:
    return sa.and_(
        feedback.c.created_at >= work.midnight(first), feedback.c.created_at < work.midnight(last + _DAY)
    )


def _tally(sentiment: sa.Column[str]) -> list[sa.Label[Any]]:
    by_feeling = [
        sa.func.count().filter(sentiment == each).label(each) for each in ("positive", "neutral", "negative")
    ]
    return [sa.func.count().label("count"), *by_feeling]


def _span(work: Work, first: date, last: date, here: sa.ColumnElement[bool]) -> Span:
    query = sa.select(
        *_tally(feedback.c.sentiment),
        # Staff enter feedback for many people, so the name tells those apart.
        sa.func.count(sa.distinct(feedback.c.made_by + " " + feedback.c.customer_name)).label("people"),
        sa.func.count(feedback.c.rating).label("rated"),
        sa.func.round(sa.func.avg(feedback.c.rating), 2).label("average_rating"),
    ).where(here, _during(work, first, last))
    return Span(first_day=first, last_day=last, **work.connection.execute(query).one()._asdict())


def _themes(work: Work, wanted: sa.ColumnElement[bool]) -> list[Theme]:
    topic, feeling = feedback_topics.c.topic, feedback_topics.c.sentiment
    mentions = feedback.join(feedback_topics)

    def newest_words(about: str, sentiment: str) -> str | None:
        query = (
            sa.select(feedback.c.feedback)
            .select_from(mentions)
            .where(wanted, topic == about, feeling == sentiment)
        )
        words: str | None = work.connection.scalar(query.order_by(feedback.c.created_at.desc()).limit(1))
        return words

    query = sa.select(topic, *_tally(feeling)).select_from(mentions).where(wanted).group_by(topic)
    return [
        Theme(
            **row._asdict(),
            praise=newest_words(row.topic, "positive"),
            complaint=newest_words(row.topic, "negative"),
        )
        for row in work.connection.execute(query.order_by(sa.func.count().desc(), topic)).all()
    ]


TOOLS = [Tool(summarize_feedback)]
RESOURCES = [Resource("feedback://summary", summary)]
