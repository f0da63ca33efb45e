"""Reads entries for their meaning before a tool counts them: on a thread, and outside any transaction."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import sqlalchemy as sa

from database.tables.feedback import feedback
from domain.interfaces.subjects import Entry, Groups
from domain.records.figures import Filters
from domain.slots import Period, Sentiment
from mcp_servers.feedback.selection import NEWEST, PERSON, Query, Selection
from mcp_servers.work import Host, Work

_MOST_READ = 400
"""Entries of each kind, the newest first."""
_LONGEST = 2000

Days = Callable[[Work, Mapping[str, Any]], list[Period]]


@dataclass(frozen=True)
class Scope:
    selection: Selection
    periods: list[Period]
    groups: Groups = field(default_factory=Groups)


def scoped(days_in: Days) -> Callable[[Host, dict[str, Any]], Awaitable[dict[str, Any]]]:
    """A tool's `prepare`, which gives it `scope`."""

    async def prepare(host: Host, args: dict[str, Any]) -> dict[str, Any]:
        assert host.subjects is not None
        subjects, filters = host.subjects, Filters.model_validate(args)
        selection = Selection(filters, subjects)
        wants_groups = args.get("find_recurring") and not (filters.has_subject or filters.wants_praise)

        def fetch(connection: sa.Connection) -> tuple[list[Period], list[tuple[list[Entry], bool]]]:
            work = host.work(connection, args["caller"])
            selection.check(work)
            periods = days_in(work, args)
            if filters.about:
                return periods, [_candidates(work, selection, days) for days in periods]
            return periods, [_complaints(work, selection, periods[0])] if wants_groups else []

        periods, batches = await host.database.read(fetch)
        if filters.about:
            feelings: dict[int, Sentiment] = {}
            partly = False
            for entries, more in batches:
                mentions = await asyncio.to_thread(subjects.mentions, filters.about, entries)
                feelings |= mentions.feelings
                partly |= more or mentions.partly_read
            return {"scope": Scope(replace(selection, mentions=feelings, partly_read=partly), periods)}
        groups = Groups()
        for entries, more in batches:
            groups = await asyncio.to_thread(subjects.recurring, entries)
            selection = replace(selection, partly_read=more or groups.partly_read)
        return {"scope": Scope(selection, periods, groups)}

    return prepare


def _candidates(work: Work, selection: Selection, days: Period) -> tuple[list[Entry], bool]:
    every = selection.everything(work, days)
    return _newest(work, every.where(selection.names_subject), every)


def _complaints(work: Work, selection: Selection, days: Period) -> tuple[list[Entry], bool]:
    """Praise comes second, since it may hold a complaint too."""
    matching, praises = selection.matching(work, days), feedback.c.sentiment == "positive"
    return _newest(work, matching.where(~praises), matching.where(praises))


def _newest(work: Work, *queries: Query) -> tuple[list[Entry], bool]:
    """And whether some were left unread."""
    columns = (feedback.c.id, sa.func.substr(feedback.c.feedback, 1, _LONGEST), feedback.c.sentiment, PERSON)
    entries: dict[int, Entry] = {}
    more = False
    for query in queries:
        query = query.add_columns(*columns).where(feedback.c.feedback != "").order_by(*NEWEST)
        rows = work.connection.execute(query.limit(_MOST_READ + 1)).all()
        entries |= {row.id: Entry(*row) for row in rows[:_MOST_READ]}
        more |= len(rows) > _MOST_READ
    return list(entries.values()), more
