"""The routes for speech to text."""

from fastapi import APIRouter

router = APIRouter(tags=["Voice"])
