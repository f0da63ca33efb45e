"""Feedback and its follow-ups, as the tools return them."""

from datetime import date
from typing import Annotated, Literal

from pydantic import BaseModel, Field

from frontdesk.domain.slots import Sentiment

Severity = Literal["low", "medium", "high", "critical"]
Steps = Annotated[list[Annotated[str, Field(max_length=1000)]], Field(max_length=20)]

NEGATIVE_FEEDBACK_ALERT, SEND_REPLY = "negative_feedback_alert", "send_reply"
"""The workflows that the feedback server's writes set off."""


class Feedback(BaseModel):
    feedback_id: int
    customer_name: str
    customer_id: int | None
    feedback: str
    rating: int | None
    sentiment: Sentiment
    topics: list[str]
    location: str | None
    status: str = Field(description="received, following_up, replied or resolved.")
    contact: str | None = None
    reply: str | None = Field(None, description="What staff answered.")
    created_at: str


class FeedbackList(BaseModel):
    feedback: list[Feedback]


class FeedbackDetail(Feedback):
    faulted: list[str] = Field(description="The topics that it speaks ill of.")


class DeletedFeedback(BaseModel):
    feedback_id: int


class Plan(BaseModel):
    immediate: Steps
    follow_up: Steps
    prevention: Steps


class Answer(BaseModel):
    message: str
    created_at: str


class FollowUp(Feedback):
    severity: Severity
    plan: Plan
    draft: str
    thread_id: str | None
    in_thread: Literal["waiting", "done", "deleted"] | None = Field(
        None, description="Whether the reply is in their thread; or that the thread is gone."
    )
    email: str | None = Field(description="Where the reply is mailed to.")
    mail: Literal["waiting", "done", "failed"] | None
    mail_problem: str | None
    task_id: int | None
    due_date: date | None
    replied_by: str | None
    resolved_by: str | None
    answers: list[Answer] = Field([], description="What they wrote after the reply, oldest first.")


class FollowUps(BaseModel):
    follow_ups: list[FollowUp]
