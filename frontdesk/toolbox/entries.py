"""A server of `mcp.json`."""

from pathlib import Path
from typing import Literal

from pydantic import BaseModel


class OAuth(BaseModel, frozen=True):
    client_id: str
    client_secret: str
    issuer: str | None = None
    scope: str | None = None


class Entry(BaseModel, frozen=True):
    transport: Literal["stdio", "sse", "http"]
    command: str = ""
    args: list[str] = []
    env: dict[str, str] = {}
    cwd: Path | None = None
    url: str = ""
    headers: dict[str, str] = {}
    oauth: OAuth | None = None
    caller_secret: str | None = None
    """Declares that the server knows callers, and signs what it is told of them."""
    secrets: list[str] = []
    problem: str | None = None
    """Why it cannot be used as it is written. That costs only its own tools."""
