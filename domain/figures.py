"""What is counted of feedback, as the tools return it."""

from pydantic import BaseModel

from domain.slots import Day


class Tally(BaseModel):
    count: int = 0
    positive: int = 0
    neutral: int = 0
    negative: int = 0


class Theme(Tally):
    topic: str
    praise: str | None = None
    complaint: str | None = None


class Span(Tally):
    first_day: Day
    last_day: Day
    people: int = 0
    rated: int = 0
    average_rating: float | None = None


class Figures(BaseModel):
    """Feedback over some days, beside the same number of days before."""

    current: Span
    previous: Span
    themes: list[Theme]
    location: str | None
    all_time: int
