"""Picks the customers' words that stand beside a figure."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping

import sqlalchemy as sa

from frontdesk.database.tables.feedback import feedback, feedback_topics
from frontdesk.domain.records.figures import Quote, Recurring, excerpt
from frontdesk.domain.slots import Period, Sentiment
from frontdesk.domain.subjects import Group
from frontdesk.mcp_servers.feedback.filters import NEWEST, Row, Selection
from frontdesk.mcp_servers.work import Work

_CONSIDERED = 12
_FOR_A_THEME, _FOR_THE_WHOLE = 2, 3
_SHORTEST_TELLING = 20
_SHOWN = (
    feedback.c.id,
    feedback.c.feedback,
    feedback.c.rating,
    feedback.c.sentiment,
    feedback.c.location,
    feedback.c.created_at,
)
_HAS_WORDS = feedback.c.feedback != ""


def overall(work: Work, selection: Selection, days: Period, feeling: Sentiment) -> list[Quote]:
    query = selection.matching(work, days, *_SHOWN).where(selection.feeling == feeling, _HAS_WORDS)
    rows = work.connection.execute(query.order_by(*NEWEST).limit(_CONSIDERED))
    focus = selection.filters.about or selection.filters.topic
    return [_quote(work, selection, row, focus, feeling) for row in _best(rows, feeling)[:_FOR_THE_WHOLE]]


def by_topic(work: Work, selection: Selection, days: Period) -> Mapping[tuple[str, str], list[Quote]]:
    """By topic and the feeling on it."""
    topic, feeling = feedback_topics.c.topic, feedback_topics.c.sentiment
    place = sa.func.row_number().over(partition_by=(topic, feeling), order_by=NEWEST).label("place")
    ranked = (
        selection.matching(work, days, feedback.c.id, topic, feeling.label("feeling"), place)
        .join(feedback_topics, feedback_topics.c.feedback_id == feedback.c.id)
        .where(feeling != "neutral", _HAS_WORDS)
        .subquery()
    )
    query = sa.select(*_SHOWN, ranked.c.topic, ranked.c.feeling).join(ranked, ranked.c.id == feedback.c.id)
    rows = defaultdict(list)
    for row in work.connection.execute(query.where(ranked.c.place <= _CONSIDERED).order_by(ranked.c.place)):
        rows[row.topic, row.feeling].append(row)
    # Words that cover one topic say most about it, and are not shown twice.
    topics = Counter(text for found in rows.values() for text in {row.feedback for row in found})
    return {
        key: [
            _quote(work, selection, row, *key)
            for row in _best(sorted(found, key=lambda row: topics[row.feedback] > 1), key[1])[:_FOR_A_THEME]
        ]
        for key, found in rows.items()
    }


def recurring(work: Work, selection: Selection, group: Group) -> Recurring:
    """Counted from what is stored now: an entry may have been erased since it was read."""
    query = sa.select(*_SHOWN).where(feedback.c.id.in_(group.remarks))
    stored = {row.id: row for row in work.connection.execute(query)}
    typical = _distinct(stored[key] for key in group.remarks if key in stored)[:_FOR_THE_WHOLE]
    return Recurring(
        label=group.labels.get(work.business.language) or next(iter(group.labels.values())),
        labels=dict(group.labels),
        count=len(stored),
        feedback_ids=sorted(stored),
        quotes=[_quote(work, selection, row, group.remarks[row.id], "negative") for row in typical],
    )


def _best(rows: Iterable[Row], feeling: str) -> list[Row]:
    """Of the newest, first those that mean it throughout and say more than "bad"."""
    return sorted(
        _distinct(rows),
        key=lambda row: (row.sentiment != feeling, len(row.feedback.encode()) < _SHORTEST_TELLING),
    )


def _distinct(rows: Iterable[Row]) -> list[Row]:
    first: dict[str, Row] = {}
    for row in rows:
        first.setdefault(row.feedback.casefold(), row)
    return list(first.values())


def _quote(work: Work, selection: Selection, row: Row, focus: str | None, feeling: Sentiment) -> Quote:
    passage = selection.subjects.passage(row.feedback, focus, feeling)
    return Quote(
        feedback_id=row.id,
        text=excerpt(row.feedback, passage),
        passage=passage,
        rating=row.rating,
        sentiment=row.sentiment,
        location=row.location,
        created_at=work.written(row.created_at),
    )
