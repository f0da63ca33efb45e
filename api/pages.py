"""The pages that a browser opens."""

from pathlib import Path

from fastapi import APIRouter
from fastapi.responses import FileResponse, RedirectResponse

router = APIRouter(include_in_schema=False)


@router.get("/")
async def home() -> RedirectResponse:
    return RedirectResponse("docs")


@router.get("/console")
async def sign_in() -> FileResponse:
    return FileResponse(Path(__file__).parent / "sign_in.html")
