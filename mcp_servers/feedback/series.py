"""Counts feedback by day, week or month."""

from collections.abc import Iterator
from datetime import date
from itertools import islice

from frontdesk.domain.errors import Invalid
from frontdesk.domain.records.figures import Point, Series, Step
from frontdesk.domain.slots import Period, Sentiment
from frontdesk.mcp_servers.arguments import Day, Name
from frontdesk.mcp_servers.feedback.entries import Rating
from frontdesk.mcp_servers.feedback.meaning import Scope
from frontdesk.mcp_servers.feedback.selection import DAY, About, Topic, ratings, tally
from frontdesk.mcp_servers.work import Work

_MOST_POINTS = 400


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
        raise Invalid(f"That is over {_MOST_POINTS} points. Take fewer days, or a longer step.", field="step")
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
