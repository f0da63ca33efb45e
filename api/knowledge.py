"""The routes for documents, and what the desk could not answer."""

from fastapi import APIRouter

router = APIRouter(tags=["Knowledge"])
