"""The routes for staff taking a conversation over."""

from fastapi import APIRouter

router = APIRouter(tags=["Handover"])
