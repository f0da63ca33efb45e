"""Turns the analysis tools' filters and days into SQL."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date, timedelta
from typing import Annotated, Any, get_args

import sqlalchemy as sa
from pydantic import Field

from frontdesk.database.tables.feedback import feedback, feedback_topics
from frontdesk.domain.errors import Invalid
from frontdesk.domain.records.figures import Filters
from frontdesk.domain.slots import Period, Sentiment
from frontdesk.domain.subjects import Subjects
from frontdesk.mcp_servers.feedback.entries import ANONYMOUS
from frontdesk.mcp_servers.work import Work

About = Annotated[
    str, Field(min_length=1, max_length=100, description="Any subject. It is found by word and by meaning.")
]
Topic = Annotated[
    str, Field(min_length=1, max_length=200, description="With it, sentiment is the feeling on that topic.")
]

Row = sa.Row[*tuple[Any, ...]]
Query = sa.Select[*tuple[Any, ...]]

DAY = timedelta(days=1)
FEELINGS: tuple[Sentiment, ...] = get_args(Sentiment)
NEWEST = (feedback.c.created_at.desc(), feedback.c.id.desc())
PERSON = sa.case(
    (feedback.c.customer_id.is_not(None), "customer:" + sa.cast(feedback.c.customer_id, sa.Text)),
    # Staff enter and import feedback for many people, so there the name tells them apart, if there is one.
    (
        ~feedback.c.made_by.startswith("visitor:") & (feedback.c.customer_name == ANONYMOUS),
        sa.cast(feedback.c.id, sa.Text),
    ),
    else_=feedback.c.made_by + " " + feedback.c.customer_name,
)

_ON_TOPIC = feedback_topics.alias("on_topic")


@dataclass(frozen=True)
class Selection:
    filters: Filters
    subjects: Subjects
    mentions: Mapping[int, Sentiment] = field(default_factory=dict)
    """The entries that were read and found to speak of `about`."""
    partly_read: bool = False

    @property
    def feeling(self) -> sa.ColumnElement[str]:
        """On the topic or subject, if there is one; else overall."""
        if self.filters.topic:
            return _ON_TOPIC.c.sentiment
        if not self.mentions:
            return feedback.c.sentiment
        by_feeling = [
            (feedback.c.id.in_([key for key, each in self.mentions.items() if each == feeling]), feeling)
            for feeling in FEELINGS
        ]
        return sa.case(*by_feeling, else_=feedback.c.sentiment)

    def everything(self, work: Work, days: Period, *columns: Any) -> Query:
        """All the feedback of those days at the location."""
        start, end = work.midnight(days.first), work.midnight(days.last + DAY)
        query = sa.select(*columns).select_from(feedback)
        query = query.where(feedback.c.created_at >= start, feedback.c.created_at < end)
        return query.where(feedback.c.location == self.filters.location) if self.filters.location else query

    def matching(self, work: Work, days: Period, *columns: Any) -> Query:
        query, filters = self.everything(work, days, *columns), self.filters
        if filters.topic:
            query = query.join(_ON_TOPIC, _ON_TOPIC.c.feedback_id == feedback.c.id)
            query = query.where(_ON_TOPIC.c.topic == filters.topic)
        if filters.about:
            query = query.where(self.names_subject | feedback.c.id.in_(self.mentions))
        if filters.sentiment:
            query = query.where(self.feeling == filters.sentiment)
        if filters.min_rating or filters.max_rating:
            query = query.where(feedback.c.rating.between(filters.min_rating or 1, filters.max_rating or 5))
        return query

    @property
    def names_subject(self) -> sa.ColumnElement[bool]:
        return feedback.c.feedback.regexp_match(self.subjects.pattern(self.filters.about or ""))

    def check(self, work: Work) -> None:
        work.require_staff()
        filters, topics = self.filters, self.subjects.topics
        # Old feedback may be from a location that has since been removed.
        was_there = sa.select(sa.exists().where(feedback.c.location == filters.location))
        if filters.location and not (
            work.business.location(filters.location) or work.connection.scalar(was_there)
        ):
            work.business.check_location(filters.location)
        if (filters.min_rating or 1) > (filters.max_rating or 5):
            raise Invalid(f"min_rating {filters.min_rating} is above max_rating.", field="min_rating")
        # The owner may have dropped a topic that old feedback still has.
        stored = sa.select(sa.exists().where(feedback_topics.c.topic == filters.topic))
        if filters.topic and filters.topic not in topics and not work.connection.scalar(stored):
            known = f"the topics are {', '.join(topics)}. Use `about` for any other subject"
            raise Invalid(f'There is no topic "{filters.topic}"; {known}.', "unknown_topic")


def tally(feeling: sa.ColumnElement[str]) -> list[sa.Label[Any]]:
    by_feeling = [sa.func.count().filter(feeling == each).label(each) for each in FEELINGS]
    return [sa.func.count().label("count"), *by_feeling]


def ratings() -> list[sa.Label[Any]]:
    average = sa.func.round(sa.func.avg(feedback.c.rating), 2)
    return [sa.func.count(feedback.c.rating).label("rated"), average.label("average_rating")]


def day_of_entry(work: Work, *, newest: bool) -> date | None:
    """Of the first or the last entry."""
    order = feedback.c.created_at.desc() if newest else feedback.c.created_at
    moment = work.connection.scalar(sa.select(feedback.c.created_at).order_by(order).limit(1))
    return work.business.local(moment).date() if moment else None


_USUAL_DAYS = 28
_EARLIEST, _LATEST = date(1970, 1, 2), date(2999, 1, 1)


def compared_days(work: Work, args: Mapping[str, Any]) -> list[Period]:
    """The days asked for, and those that they are set against."""
    (days,) = recent_days(work, args)
    against = _against(days, args["against_first_day"], args["against_last_day"])
    # "This month" is set against the whole of the last, and itself ends today.
    return [
        Period(first=each.first, last=work.today) if each.first <= work.today < each.last else each
        for each in (days, against)
    ]


def recent_days(work: Work, args: Mapping[str, Any]) -> list[Period]:
    if args.get("all_time") or args["first_day"] == _EARLIEST:
        last = work.today if args.get("all_time") else args["last_day"] or work.today
        first = min(day_of_entry(work, newest=False) or last, last)
        return [Period(first=max(first, _EARLIEST), last=last)]
    last = args["last_day"] or max(work.today, args["first_day"] or _EARLIEST)
    return [_checked(args["first_day"] or last - (_USUAL_DAYS - 1) * DAY, last)]


def unbounded_days(work: Work, args: Mapping[str, Any]) -> list[Period]:
    return [_checked(args["first_day"] or _EARLIEST, args["last_day"] or _LATEST)]


def _against(days: Period, first: date | None, last: date | None) -> Period:
    length = days.last - days.first
    if first:
        return _checked(first, last or first + length, "against_")
    return Period(first=last - length, last=last) if last else days.before()


def _checked(first: date, last: date, prefix: str = "") -> Period:
    if first > last:
        raise Invalid(
            f"{prefix}first_day {first} is after {prefix}last_day {last}.",
            "days_reversed",
            field=f"{prefix}first_day",
        )
    return Period(first=first, last=last)
