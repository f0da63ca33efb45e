"""The routes for import and export."""

from fastapi import APIRouter

router = APIRouter(tags=["Transfers"])
