"""The pages that a browser opens."""

from pathlib import Path

from fastapi import APIRouter, FastAPI
from fastapi.responses import FileResponse, RedirectResponse

router = APIRouter(include_in_schema=False)


@router.get("/")
async def home() -> RedirectResponse:
    return RedirectResponse("docs")


@router.get("/console")
async def sign_in() -> FileResponse:
    return FileResponse(Path(__file__).parent / "sign_in.html")


def install(app: FastAPI) -> None:
    app.include_router(router)
