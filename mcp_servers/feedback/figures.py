"""Counts feedback in SQL, so that no figure ever comes from a model."""

from collections.abc import Iterator
from datetime import date
from itertools import islice
from typing import Any

import sqlalchemy as sa

from frontdesk.database.tables.feedback import feedback, feedback_topics
from frontdesk.domain.errors import Invalid
from frontdesk.domain.records.figures import Figures, Filters, Place, Point, Series, Span, Step, Theme
from frontdesk.domain.slots import Period, Sentiment
from frontdesk.domain.trends import trend
from frontdesk.mcp_servers.arguments import Day, Name
from frontdesk.mcp_servers.feedback import quotes
from frontdesk.mcp_servers.feedback.entries import Rating
from frontdesk.mcp_servers.feedback.filters import (
    DAY,
    PERSON,
    About,
    Query,
    Row,
    Selection,
    Topic,
    compared_days,
    day_of_entry,
    ratings,
    recent_days,
    tally,
    unbounded_days,
)
from frontdesk.mcp_servers.feedback.search import search_feedback
from frontdesk.mcp_servers.feedback.subjects import Scope, scoped
from frontdesk.mcp_servers.server import Resource, Tool
from frontdesk.mcp_servers.work import Work

_TOPIC, _FEELING = feedback_topics.c.topic, feedback_topics.c.sentiment
_MOST_POINTS = 400


def summarize_feedback(
    work: Work,
    first_day: Day | None = None,
    last_day: Day | None = None,
    location: Name | None = None,
    topic: Topic | None = None,
    about: About | None = None,
    sentiment: Sentiment | None = None,
    min_rating: Rating | None = None,
    max_rating: Rating | None = None,
    against_first_day: Day | None = None,
    against_last_day: Day | None = None,
    all_time: bool = False,
    find_recurring: bool = True,
    *,
    scope: Scope,
) -> Figures:
    """Counts, ratings, themes with quotations, locations, and recurring complaints that fit no topic.

    It covers the last 28 days unless others are given, and sets them against the period before, or against
    the `against_` days. `trend` is `better` or `worse` only when chance does not explain the change.
    """
    selection, (days, against) = scope.selection, scope.periods
    filters = selection.filters
    now, before = _span(work, selection, days), _span(work, selection, against)
    figures = Figures(
        filters=filters,
        current=now,
        previous=before,
        trend=trend(filters.share(now), filters.share(before), more_is_better=filters.wants_praise),
        partly_read=selection.partly_read,
    )
    if not now.count:
        return figures.model_copy(update={"latest_day": day_of_entry(work, newest=True)})
    recurring = [quotes.recurring(work, selection, group) for group in scope.groups.found]
    details = {
        "themes": _themes(work, scope, now, before),
        "locations": _places(work, selection, days),
        "recurring": [each for each in recurring if each.quotes],
        "complaints": quotes.overall(work, selection, days, "negative"),
        "praise": quotes.overall(work, selection, days, "positive"),
    }
    return figures.model_copy(update=details)


def summary(work: Work) -> Figures:
    """Figures and themes for the last four weeks."""
    work.require_staff()
    assert work.subjects is not None
    unset = dict.fromkeys(["first_day", "last_day", "against_first_day", "against_last_day"])
    scope = Scope(Selection(Filters(), work.subjects), compared_days(work, unset))
    return summarize_feedback(work, scope=scope)


def _span(work: Work, selection: Selection, days: Period) -> Span:
    stars = [sa.func.count().filter(feedback.c.rating == each) for each in range(1, 6)]
    people = sa.func.count(sa.distinct(PERSON)).label("people")
    query = selection.matching(work, days, *stars, people, *tally(selection.feeling), *ratings())
    row = work.connection.execute(query).one()
    out_of = work.connection.execute(selection.everything(work, days, sa.func.count())).scalar_one()
    return Span(first_day=days.first, last_day=days.last, stars=list(row[:5]), out_of=out_of, **row._asdict())


def _with_topics(work: Work, selection: Selection, days: Period, *columns: Any) -> Query:
    query = selection.matching(work, days, *columns)
    query = query.join(feedback_topics, feedback_topics.c.feedback_id == feedback.c.id)
    return (
        query.where(feedback_topics.c.topic == selection.filters.topic) if selection.filters.topic else query
    )


def _themes(work: Work, scope: Scope, now: Span, before: Span) -> list[Theme]:
    def counted(days: Period) -> list[Row]:
        query = _with_topics(work, scope.selection, days, _TOPIC, *tally(_FEELING)).group_by(_TOPIC)
        return list(work.connection.execute(query.order_by(sa.func.count().desc(), _TOPIC)))

    rows, earlier = map(counted, scope.periods)
    complaints = {row.topic: row.negative for row in earlier}
    said = quotes.by_topic(work, scope.selection, scope.periods[0])
    tests = len({row.topic for row in [*rows, *earlier] if row.negative})
    return [
        Theme(
            **row._asdict(),
            negative_before=complaints.get(row.topic, 0),
            trend=trend(
                (row.negative, now.out_of), (complaints.get(row.topic, 0), before.out_of), tests=tests
            ),
            complaints=said.get((row.topic, "negative"), []),
            praise=said.get((row.topic, "positive"), []),
        )
        for row in rows
    ]


def _places(work: Work, selection: Selection, days: Period) -> list[Place]:
    place, run = feedback.c.location, work.connection.execute
    matching = selection.matching(work, days, place, *tally(selection.feeling), *ratings())
    counted = {row.location: row._asdict() for row in run(matching.group_by(place))}
    complaints = _with_topics(work, selection, days, place, _TOPIC).where(_FEELING == "negative")
    # The commonest comes last, and so stays.
    ranked = run(complaints.group_by(place, _TOPIC).order_by(sa.func.count(), _TOPIC.desc()))
    main = {row.location: row.topic for row in ranked}
    sizes = run(selection.everything(work, days, place, sa.func.count()).group_by(place))
    places = [
        Place(**counted.get(name, {"location": name}), out_of=size, main_complaint=main.get(name))
        for name, size in sizes
    ]
    return sorted(places, key=lambda each: (each.location is None, each.location))


def feedback_over_time(
    work: Work,
    first_day: Day | None = None,
    last_day: Day | None = None,
    step: Step = "day",
    location: Name | None = None,
    topic: Topic | None = None,
    about: About | None = None,
    sentiment: Sentiment | None = None,
    min_rating: Rating | None = None,
    max_rating: Rating | None = None,
    *,
    scope: Scope,
) -> Series:
    """Counts and the average rating for each day, week (from Monday) or month, oldest first.

    It covers the last 28 days unless others are given. The first and last points may be partial.
    """
    selection = scope.selection
    pieces = list(islice(_cut(scope.periods[0], step), _MOST_POINTS + 1))
    if len(pieces) > _MOST_POINTS:
        raise Invalid(
            f"That is over {_MOST_POINTS} points. Take fewer days, or a longer step.",
            "too_many_points",
            field="step",
        )
    columns = [*tally(selection.feeling), *ratings()]

    # A query for each, since only Python knows where the business's days begin.
    def point(days: Period) -> Point:
        row = work.connection.execute(selection.matching(work, days, *columns)).one()
        return Point(first_day=days.first, last_day=days.last, **row._asdict())

    return Series(step=step, points=[point(each) for each in pieces])


def _cut(days: Period, step: Step) -> Iterator[Period]:
    first = days.first
    while first <= days.last:
        following = _following(first, step)
        yield Period(first=first, last=min(following - DAY, days.last))
        first = following


def _following(day: date, step: Step) -> date:
    if step == "month":
        return (day.replace(day=1) + 31 * DAY).replace(day=1)
    return day + (7 - day.weekday() if step == "week" else 1) * DAY


TOOLS = [
    Tool(summarize_feedback, prepare=scoped(compared_days)),
    Tool(search_feedback, prepare=scoped(unbounded_days)),
    Tool(feedback_over_time, prepare=scoped(recent_days)),
]
RESOURCES = [Resource("feedback://summary", summary)]
