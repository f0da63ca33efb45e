"""The agent that LangChain's tutorials build, over Frontdesk's own MCP servers."""

import asyncio
import json
import os

from langchain.agents import create_agent
from langchain.agents.middleware import HumanInTheLoopMiddleware
from langchain_mcp_adapters.client import MultiServerMCPClient
from langchain_mcp_adapters.tools import load_mcp_tools
from langchain_openai import ChatOpenAI

# Only what the two jobs need, since every tool's schema is sent with every model call.
TOOLS = ("get_complete_history", "list_idle_meeting_rooms", "book_meeting_room")

client = MultiServerMCPClient(json.loads(os.environ["PEER_SERVERS"]))
model = ChatOpenAI(model="scripted")
_holders = []
_hosted = None


def agent_with(tools, checkpointer=None):
    return create_agent(
        model,
        [tool for tool in tools if tool.name in TOOLS or "PEER_EVERY_TOOL" in os.environ],
        system_prompt="You are the front desk of a café with meeting rooms.",
        middleware=[HumanInTheLoopMiddleware(interrupt_on={"book_meeting_room": True})],
        checkpointer=checkpointer,
    )


async def tools_on_open_connections():
    async def hold(name, ready):
        async with client.session(name) as session:
            ready.set_result(await load_mcp_tools(session))
            await asyncio.Event().wait()

    loaded = {name: asyncio.get_running_loop().create_future() for name in client.connections}
    _holders.extend(asyncio.create_task(hold(name, ready)) for name, ready in loaded.items())
    return [tool for ready in loaded.values() for tool in await ready]


async def hosted():
    """For `langgraph dev` and Aegra, which bring the saver. It is built once, not for each run."""
    global _hosted

    async def build():
        return agent_with(await tools_on_open_connections())

    _hosted = _hosted or asyncio.create_task(build())
    return await asyncio.shield(_hosted)
