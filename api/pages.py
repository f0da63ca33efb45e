"""The pages that a browser opens, and their scripts, styles and strings."""

import hashlib
import json
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

from fastapi import APIRouter, FastAPI, HTTPException, Request, Response

from frontdesk.api import markdown
from frontdesk.api.context import Parts

router = APIRouter(include_in_schema=False)

_WEB = Path(__file__).parent / "web"
# Named here, since the system's own table can be wrong, and a browser refuses a module of the wrong type.
_MEDIA_TYPES = {
    ".css": "text/css",
    ".html": "text/html",
    ".js": "text/javascript",
    ".json": "application/json",
    ".svg": "image/svg+xml",
}
_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; connect-src 'self'; "
    "base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'"
)
_METHODS = ["GET", "HEAD"]
_NOBODY = ("'none'",)


@router.api_route("/", methods=_METHODS)
async def chat(request: Request, service: Parts) -> Response:
    sites = service.desk.services.business.allowed_sites
    return _file(request, _WEB / "chat" / "index.html", framed_by=["'self'", *sites])


@router.api_route("/console", methods=_METHODS)
async def console(request: Request) -> Response:
    return _file(request, _WEB / "console" / "index.html")


@router.api_route("/booking", methods=_METHODS)
async def booking(request: Request) -> Response:
    return _file(request, _WEB / "booking" / "index.html")


@router.api_route("/qr", methods=_METHODS)
async def qr_codes(request: Request) -> Response:
    return _file(request, _WEB / "qr" / "index.html")


@router.api_route("/widget.js", methods=_METHODS)
async def widget(request: Request, service: Parts) -> Response:
    """All that the launcher needs comes in this one file, so a site's own policy need allow nothing more."""
    return _answer(request, _launcher(service.desk.services.business.allowed_sites), _MEDIA_TYPES[".js"])


@router.api_route("/favicon.ico", methods=_METHODS)
async def icon(request: Request) -> Response:
    """A browser asks for it beside any answer that names no icon, such as a report."""
    return _file(request, _WEB / "shared" / "icon.svg")


@router.api_route("/assets/shared/strings.js", methods=_METHODS)
async def shared_strings(request: Request) -> Response:
    """The pages offer each language that has their shared strings."""
    return _answer(request, _strings_script(), _MEDIA_TYPES[".js"])


@router.api_route("/assets/{name:path}", methods=_METHODS)
async def asset(request: Request, name: str) -> Response:
    # Looked up, never joined to a folder, so that no spelling of a path leads out of it.
    if (path := _assets().get(name)) is None:
        raise HTTPException(404, "There is no such file.")
    return _file(request, path)


def install(app: FastAPI) -> None:
    app.include_router(router)
    app.include_router(markdown.router)


@lru_cache(1)
def _assets() -> dict[str, Path]:
    files = (path for path in _WEB.rglob("*") if path.suffix in _MEDIA_TYPES and path.suffix != ".html")
    return {path.relative_to(_WEB).as_posix(): path for path in files}


def _strings_in(folder: Path) -> dict[str, Any]:
    files = sorted(folder.glob("strings.*.json"))
    return {path.name.split(".")[1]: json.loads(path.read_bytes()) for path in files}


def _strings_script() -> bytes:
    folder = _WEB / "shared"
    languages = {code: words["this_language"] for code, words in _strings_in(folder).items()}
    return (
        (folder / "strings.js")
        .read_bytes()
        .replace(b"= FRONTDESK_LANGUAGES", f"= {json.dumps(languages)}".encode())
    )


def _launcher(sites: Sequence[str]) -> bytes:
    folder = _WEB / "widget"
    strings = _strings_in(folder)
    settings = {"sites": sites, "strings": strings, "styles": (folder / "widget.css").read_text("utf-8")}
    filled = json.dumps(settings, sort_keys=True).encode()
    return (folder / "widget.js").read_bytes().replace(b"FRONTDESK_SETTINGS", filled)


def _file(request: Request, path: Path, framed_by: Sequence[str] = _NOBODY) -> Response:
    return _answer(request, path.read_bytes(), _MEDIA_TYPES[path.suffix], framed_by)


def _answer(
    request: Request, content: bytes, media_type: str, framed_by: Sequence[str] = _NOBODY
) -> Response:
    """A browser asks again each time, so an upgrade never mixes old modules with new ones."""
    policy = f"{_POLICY}; frame-ancestors {' '.join(framed_by)}"
    tag = f'"{hashlib.sha256(content + policy.encode()).hexdigest()[:20]}"'
    headers = {
        "Cache-Control": "no-cache",
        "Content-Security-Policy": policy,
        "ETag": tag,
        "Referrer-Policy": "no-referrer",
        "X-Content-Type-Options": "nosniff",
    }
    if tag in request.headers.get("if-none-match", ""):
        return Response(status_code=304, headers=headers)
    return Response(content, headers=headers, media_type=media_type)
