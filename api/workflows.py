"""The routes for workflows and their runs."""

from fastapi import APIRouter

router = APIRouter(tags=["Workflows"])
