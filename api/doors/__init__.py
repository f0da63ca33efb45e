"""The other ways in: A2A, MCP and WebSocket."""

from fastapi import FastAPI

from api.doors import a2a, mcp, websocket


def install(app: FastAPI) -> None:
    for door in (a2a, mcp, websocket):
        app.include_router(door.router)
