"""What is stored of a report. It holds no customer's words, so an erasure need not look inside it."""

from collections.abc import Callable
from datetime import datetime
from typing import Literal, Self

from pydantic import BaseModel

from frontdesk.domain.records.figures import Figures, Point, Quote, Theme
from frontdesk.domain.slots import Day

Kind = Literal["daily", "weekly"]
Change = Callable[[list[Quote]], list[Quote]]


class Content(BaseModel):
    kind: Kind
    language: str
    figures: Figures
    days: list[Point]
    """Up to the report's last day, for the charts."""
    stories: list[Quote] = []
    brief: str = ""
    """A chat model's checked words. It was shown the figures, and no quotation."""

    def quotes(self) -> list[Quote]:
        found: list[Quote] = []

        def note(quotes: list[Quote]) -> list[Quote]:
            found.extend(quotes)
            return quotes

        self.with_quotes(note)
        return found

    def with_quotes(self, change: Change) -> Self:
        copy = self.model_copy(deep=True)
        copy.stories = change(copy.stories)
        sides: list[Figures | Theme] = [copy.figures, *copy.figures.themes]
        for each in sides:
            each.complaints, each.praise = change(each.complaints), change(each.praise)
        for group in copy.figures.recurring:
            group.quotes = change(group.quotes)
        return copy

    def without_words(self) -> Self:
        return self.with_quotes(lambda quotes: [each.model_copy(update={"text": ""}) for each in quotes])


class Stored(BaseModel):
    id: int
    content: Content
    created_at: datetime


class Listed(BaseModel):
    id: int
    kind: Kind
    title: str
    first_day: Day
    last_day: Day
    count: int
    negative: int
    created_at: datetime


class Report(Listed):
    summary: str
    """For an alert. It quotes nobody."""
    markdown: str
    html: str
