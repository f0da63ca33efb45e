"""The routes for alerts."""

from fastapi import APIRouter

router = APIRouter(tags=["Alerts"])
