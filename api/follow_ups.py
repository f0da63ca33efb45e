"""The routes for answering a complaint."""

from fastapi import APIRouter

router = APIRouter(tags=["Follow ups"])
