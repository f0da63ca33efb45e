"""What is counted of feedback, as the tools return it."""

from typing import Literal

from pydantic import BaseModel, Field

from frontdesk.domain.records.feedback import Feedback
from frontdesk.domain.slots import Day, Sentiment
from frontdesk.domain.trends import Share, Trend

Step = Literal["day", "week", "month"]


class Tally(BaseModel):
    count: int = 0
    positive: int = 0
    neutral: int = 0
    negative: int = 0


class Rated(Tally):
    rated: int = 0
    average_rating: float | None = None


class Part(Rated):
    out_of: int = Field(0, description="All the feedback of those days and that place, filters aside.")


class Filters(BaseModel, frozen=True):
    location: str | None = None
    topic: str | None = None
    about: str | None = None
    sentiment: Sentiment | None = None
    min_rating: int | None = None
    max_rating: int | None = None

    @property
    def has_subject(self) -> bool:
        return bool(self.topic or self.about)

    @property
    def has_verdict(self) -> bool:
        return bool(self.sentiment or self.min_rating or self.max_rating)

    @property
    def wants_praise(self) -> bool:
        return self.sentiment == "positive" or (self.sentiment is None and (self.min_rating or 0) > 3)

    def share(self, part: Part) -> Share:
        """What a trend follows: the complaints, or all that match if the filters already judge."""
        return (part.count if self.has_verdict else part.negative), part.out_of


class Quote(BaseModel):
    feedback_id: int
    text: str
    passage: tuple[int, int] = Field(description="Where `text` starts and ends in the whole feedback.")
    rating: int | None
    sentiment: Sentiment
    location: str | None
    created_at: str


class Theme(Tally):
    topic: str
    negative_before: int = 0
    trend: Trend = "too_few"
    complaints: list[Quote] = []
    praise: list[Quote] = []


class Recurring(BaseModel):
    """A complaint that several people make, and that fits no topic."""

    label: str = Field(description="A word that they share.")
    labels: dict[str, str] = Field(description="By language.")
    count: int
    feedback_ids: list[int]
    quotes: list[Quote]


class Place(Part):
    location: str | None
    main_complaint: str | None = None


class Span(Part):
    first_day: Day
    last_day: Day
    people: int = 0
    stars: list[int] = Field([], description="How many gave 1, 2, 3, 4 and 5.")


class Figures(BaseModel):
    """Feedback over some days, beside the days that they are compared with."""

    filters: Filters = Filters()
    current: Span
    previous: Span
    trend: Trend = "too_few"
    themes: list[Theme] = []
    locations: list[Place] = []
    recurring: list[Recurring] = []
    complaints: list[Quote] = []
    praise: list[Quote] = []
    partly_read: bool = Field(False, description="There was too much to read all of it for its meaning.")
    latest_day: Day | None = Field(None, description="If nothing matched: when feedback last came in.")


class Point(Rated):
    first_day: Day
    last_day: Day


class Series(BaseModel):
    step: Step
    points: list[Point]


class Found(BaseModel):
    items: list[Feedback]
    next: str | None = Field(description="Send it as `after` for the next page. Null on the last page.")
    count: int


def excerpt(words: str, passage: tuple[int, int]) -> str:
    """On one line, and marked where it was cut."""
    start, end = passage
    opens, closes = ("…" if cut.strip() else "" for cut in (words[:start], words[end:]))
    return opens + " ".join(words[start:end].split()) + closes
