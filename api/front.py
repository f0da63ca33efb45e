"""The routes for what the chat page and the widget need."""

from fastapi import APIRouter

router = APIRouter(tags=["Front"])
