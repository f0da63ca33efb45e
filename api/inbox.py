"""The routes for the staff's live inbox."""

from fastapi import APIRouter

router = APIRouter(tags=["Inbox"])
