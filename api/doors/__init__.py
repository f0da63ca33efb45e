"""The other ways in: A2A, MCP and WebSocket."""

from fastapi import FastAPI


def install(app: FastAPI) -> None:
    pass
