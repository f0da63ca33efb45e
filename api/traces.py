"""The routes for what ran in a turn."""

from fastapi import APIRouter

router = APIRouter(tags=["Traces"])
