"""The agent behind FastAPI with the SQLite saver: as the tutorials leave it, or with PEER_TUNED set."""

import gc
import os
import uuid
from contextlib import asynccontextmanager

from agent import agent_with, client, tools_on_open_connections
from fastapi import FastAPI
from langgraph.checkpoint.sqlite.aio import AsyncSqliteSaver
from langgraph.types import Command
from pydantic import BaseModel

TUNED = "PEER_TUNED" in os.environ


class Turn(BaseModel):
    message: str | None = None
    """With none, it approves what waits."""
    thread_id: str | None = None


@asynccontextmanager
async def lifespan(app):
    async with AsyncSqliteSaver.from_conn_string("checkpoints.db") as saver:
        tools = await (tools_on_open_connections() if TUNED else client.get_tools())
        app.state.agent = agent_with(tools, saver)
        if TUNED:  # As Frontdesk does.
            gc.freeze()
            gc.set_threshold(20_000)
        yield


app = FastAPI(lifespan=lifespan)


@app.get("/health")
async def health():
    return {}


@app.post("/chat")
async def chat(turn: Turn):
    thread_id = turn.thread_id or uuid.uuid4().hex
    approve = Command(resume={"decisions": [{"type": "approve"}]})
    state = await app.state.agent.ainvoke(
        {"messages": [("user", turn.message)]} if turn.message else approve,
        {"configurable": {"thread_id": thread_id}},
        durability="exit" if TUNED else None,
    )
    return {"thread_id": thread_id, "reply": state["messages"][-1].text, "paused": "__interrupt__" in state}
