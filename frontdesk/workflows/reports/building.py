"""Gathers a report's figures, and stores it once."""

from datetime import date, timedelta
from pathlib import Path

from frontdesk.domain.calls import call_to
from frontdesk.domain.records.feedback import Feedback
from frontdesk.domain.records.figures import Figures, Found, Quote, Series
from frontdesk.domain.records.rooms import BookingFigures
from frontdesk.jobs.analysis.findings import Findings
from frontdesk.services import Services
from frontdesk.understanding.inquiries import Inquiry
from frontdesk.understanding.messages import Budget
from frontdesk.workflows.feedback_calls import WORKFLOWS, call_feedback
from frontdesk.workflows.reports import store
from frontdesk.workflows.reports.rendering import opened
from frontdesk.workflows.reports.sheet import wording
from frontdesk.workflows.reports.store import Content, Kind, Report

_BRIEF = (Path(__file__).parent / "templates" / "brief.md").read_text(encoding="utf-8")
_CHARTED_DAYS = {"daily": 14, "weekly": 56}
_STORIES, _STORIES_CONSIDERED, _LONGEST_STORY = 3, 100, 280


async def daily_report(services: Services, day: date, key: str) -> Report:
    """That day against the day before. A key that was used before gives the report that it made."""
    return await _once(services, "daily", day, day, key)


async def weekly_report(services: Services, last_day: date, key: str) -> Report:
    """The seven days that end on `last_day`, against the seven before."""
    return await _once(services, "weekly", last_day - timedelta(days=6), last_day, key)


async def _once(services: Services, kind: Kind, first: date, last: date, key: str) -> Report:
    stored = await services.database.read(store.by_key, key)
    if stored is None:
        content = await _gathered(services, kind, first, last)
        stored = await services.database.write(store.keep, key, content, services.clock())
    return await opened(services, stored)


async def _gathered(services: Services, kind: Kind, first: date, last: date) -> Content:
    days = {"first_day": first.isoformat(), "last_day": last.isoformat()}
    figures = await call_feedback(services, Figures, "summarize_feedback", **days)
    charted = days | {"first_day": (last - timedelta(days=_CHARTED_DAYS[kind] - 1)).isoformat()}
    series = await call_feedback(services, Series, "feedback_over_time", **charted)
    content = Content(kind=kind, language=services.business.language, figures=figures, days=series.points)
    if kind == "weekly":
        praise = await call_feedback(
            services, Found, "search_feedback", **days, sentiment="positive", limit=_STORIES_CONSIDERED
        )
        content.stories = _stories(praise.items)
        content.rooms = await _room_figures(services, first, last)
        content.rooms_before = await _room_figures(
            services, first - timedelta(days=7), first - timedelta(days=1)
        )
    else:
        content.stories = figures.praise
    content.brief = await _brief(services, content)
    return content


async def _room_figures(services: Services, first: date, last: date) -> BookingFigures | None:
    """None with no rooms, or from a replacement server that keeps no figures."""
    call = call_to("rooms.summarize_bookings", first_day=first.isoformat(), last_day=last.isoformat())
    outcome = await services.gate.call(call, WORKFLOWS)
    return BookingFigures.model_validate(outcome.result) if outcome.result.get("rooms") else None


def _stories(praise: list[Feedback]) -> list[Quote]:
    """The best rated, and of those the ones that tell most and still fit."""

    def worth(entry: Feedback) -> tuple[bool, bool, int]:
        return len(entry.feedback) <= _LONGEST_STORY, entry.rating in (5, None), len(entry.feedback.encode())

    distinct = {each.feedback.casefold(): each for each in reversed(praise) if each.feedback.strip()}
    return [
        Quote(**each.model_dump(), text="", passage=(0, min(len(each.feedback), _LONGEST_STORY)))
        for each in sorted(distinct.values(), key=worth, reverse=True)[:_STORIES]
    ]


async def _brief(services: Services, content: Content) -> str:
    if services.writer is None or not content.figures.current.count:
        return ""
    unquoted = content.with_quotes(lambda quotes: []).figures
    findings = Findings(unquoted, wording(services.business, content)).worded(Inquiry())
    budget = Budget(services.business.limits.model_tokens)
    return await services.writer.write(_BRIEF, findings, content.language, budget) or ""
