"""The routes for webhooks."""

from fastapi import APIRouter

router = APIRouter(tags=["Webhooks"])
