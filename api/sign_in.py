"""The routes for signing a customer in by e-mail."""

from fastapi import APIRouter

router = APIRouter(tags=["Sign in"])
