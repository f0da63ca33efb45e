"""The routes for a booking's private link."""

from fastapi import APIRouter

router = APIRouter(tags=["Booking links"])
