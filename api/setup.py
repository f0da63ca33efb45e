"""The routes for setting the business up."""

from fastapi import APIRouter

router = APIRouter(tags=["Setup"])
