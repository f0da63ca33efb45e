"""Reads entries for their meaning before a tool counts them: on a thread, and outside any transaction."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import sqlalchemy as sa

from frontdesk.database.tables.feedback import feedback
from frontdesk.domain.records.figures import Filters
from frontdesk.domain.slots import Period
from frontdesk.domain.subjects import Entry, Groups
from frontdesk.mcp_servers.feedback.filters import NEWEST, PERSON, Query, Selection
from frontdesk.mcp_servers.work import Host, Work

_MOST_READ = 400
"""Entries of each kind, the newest first."""
_LONGEST = 2000

Days = Callable[[Work, Mapping[str, Any]], list[Period]]


@dataclass(frozen=True)
class Scope:
    selection: Selection
    periods: list[Period]
    groups: Groups = field(default_factory=Groups)


class _Batch(NamedTuple):
    entries: list[Entry]
    has_more: bool


def scoped(days_in: Days) -> Callable[[Host, dict[str, Any]], Awaitable[dict[str, Any]]]:
    """A tool's `prepare`, which gives it `scope`."""

    async def prepare(host: Host, args: dict[str, Any]) -> dict[str, Any]:
        assert host.subjects is not None
        filters = Filters.model_validate(args)
        selection = Selection(filters, host.subjects)
        wants_groups = args.get("find_recurring") and not (filters.has_subject or filters.wants_praise)

        def fetch(connection: sa.Connection) -> tuple[Scope, list[_Batch]]:
            work = host.work(connection, args["caller"])
            selection.check(work)
            scope = Scope(selection, days_in(work, args))
            if filters.about:
                return scope, [_candidates(work, selection, days) for days in scope.periods]
            return scope, [_complaints(work, selection, scope.periods[0])] if wants_groups else []

        scope, batches = await host.database.read(fetch)
        if filters.about:
            scope = await asyncio.to_thread(_with_mentions, scope, filters.about, batches)
        elif wants_groups:
            scope = await asyncio.to_thread(_with_groups, scope, batches[0])
        return {"scope": scope}

    return prepare


def _with_mentions(scope: Scope, about: str, batches: list[_Batch]) -> Scope:
    found = [scope.selection.subjects.mentions(about, batch.entries) for batch in batches]
    feelings = {key: feeling for each in found for key, feeling in each.feelings.items()}
    partly_read = any(batch.has_more for batch in batches) or any(each.partly_read for each in found)
    return replace(scope, selection=replace(scope.selection, mentions=feelings, partly_read=partly_read))


def _with_groups(scope: Scope, complaints: _Batch) -> Scope:
    groups = scope.selection.subjects.recurring(complaints.entries)
    selection = replace(scope.selection, partly_read=complaints.has_more or groups.partly_read)
    return replace(scope, selection=selection, groups=groups)


def _candidates(work: Work, selection: Selection, days: Period) -> _Batch:
    every = selection.everything(work, days)
    return _newest(work, every.where(selection.names_subject), every)


def _complaints(work: Work, selection: Selection, days: Period) -> _Batch:
    """Praise comes second, since it may hold a complaint too."""
    matching, praises = selection.matching(work, days), feedback.c.sentiment == "positive"
    return _newest(work, matching.where(~praises), matching.where(praises))


def _newest(work: Work, *queries: Query) -> _Batch:
    columns = (feedback.c.id, sa.func.substr(feedback.c.feedback, 1, _LONGEST), feedback.c.sentiment, PERSON)
    entries: dict[int, Entry] = {}
    more = False
    for query in queries:
        query = query.add_columns(*columns).where(feedback.c.feedback != "").order_by(*NEWEST)
        rows = work.connection.execute(query.limit(_MOST_READ + 1)).all()
        entries |= {row.id: Entry(*row) for row in rows[:_MOST_READ]}
        more |= len(rows) > _MOST_READ
    return _Batch(list(entries.values()), more)
