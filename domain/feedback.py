"""Feedback, as the tools return it."""

from pydantic import BaseModel

from domain.slots import Sentiment


class Feedback(BaseModel):
    feedback_id: int
    customer_name: str
    customer_id: int | None
    feedback: str
    rating: int | None
    sentiment: Sentiment
    topics: list[str]
    location: str | None
    status: str
    created_at: str


class FeedbackList(BaseModel):
    feedback: list[Feedback]
