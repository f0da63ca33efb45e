"""Memories and tasks, as the tools return them."""

from datetime import date

from pydantic import BaseModel, Field


class Memory(BaseModel):
    memory_id: int
    fact: str
    created_at: str


class Memories(BaseModel):
    memories: list[Memory]


class Task(BaseModel):
    task_id: int
    title: str
    due_date: date | None
    status: str
    feedback_id: int | None = Field(None, description="The complaint that it follows up, if any.")
    about: str | None = Field(None, description="How that complaint begins.")
    created_at: str


class Tasks(BaseModel):
    tasks: list[Task]
