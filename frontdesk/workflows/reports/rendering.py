"""Writes a stored report out, with those of its quotations that are still on record."""

import asyncio
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from frontdesk.domain.business import Business
from frontdesk.domain.records.figures import Found, Quote, excerpt
from frontdesk.services import Services
from frontdesk.workflows.feedback_calls import call_feedback
from frontdesk.workflows.reports.sheet import Sheet, wording
from frontdesk.workflows.reports.store import Content, Listed, Report, Stored

if TYPE_CHECKING:
    from jinja2 import Environment

_MARKDOWN = {ord(mark): f"\\{mark}" for mark in "\\`*_[]<>|~&#!$"}
_MOST_QUOTED = 500


def listed(business: Business, stored: Stored) -> Listed:
    content = stored.content
    return Listed(
        **content.figures.current.model_dump(),
        id=stored.id,
        kind=content.kind,
        title=Sheet(content, wording(business, content)).title,
        created_at=stored.created_at,
    )


async def opened(services: Services, stored: Stored) -> Report:
    business, content = services.business, await _quoted(services, stored.content)
    sheet = Sheet(content, wording(business, content))
    markdown, html = await asyncio.to_thread(lambda: [_written(sheet, each) for each in ("md", "html")])
    return Report(
        **listed(business, stored).model_dump(), summary=sheet.summary, markdown=markdown, html=html
    )


async def _quoted(services: Services, content: Content) -> Content:
    wanted = sorted({each.feedback_id for each in content.quotes()})[:_MOST_QUOTED]
    found = await call_feedback(services, Found, "search_feedback", feedback_ids=wanted, limit=_MOST_QUOTED)
    words = {each.feedback_id: each.feedback for each in found.items}

    def filled(quotes: list[Quote]) -> list[Quote]:
        return [
            each.model_copy(update={"text": excerpt(text, each.passage)})
            for each in quotes
            if (text := words.get(each.feedback_id))
        ]

    return content.with_quotes(filled)


def _written(sheet: Sheet, extension: str) -> str:
    template = _templates(extension).get_template(f"report.{extension}")
    return template.render(sheet=sheet, say=sheet.words.say, words=sheet.words)


@cache
def _templates(extension: str) -> "Environment":
    """Each escapes every value that it is given, for its own format."""
    from jinja2 import Environment, FileSystemLoader, StrictUndefined

    return Environment(
        loader=FileSystemLoader(Path(__file__).parent / "templates"),
        autoescape=extension == "html",
        finalize=None if extension == "html" else _as_markdown_text,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )


def _as_markdown_text(value: object) -> str:
    return " ".join(str(value).split()).translate(_MARKDOWN)
