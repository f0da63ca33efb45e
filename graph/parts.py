"""The parts that hand work to each other in a turn, and the nodes that play each."""

from pydantic import BaseModel, Field

from frontdesk.services import Services

ORCHESTRATOR, RETRIEVER, ASSISTANT, MODEL = (
    "orchestrator",
    "data_retriever",
    "customer_assistant",
    "chat_model",
)

PLAYED_BY = {
    "intent_router": ORCHESTRATOR,
    "extract": ORCHESTRATOR,
    "plan": ORCHESTRATOR,
    "human_interrupt": ORCHESTRATOR,
    "tool_call": RETRIEVER,
    "analyze": ASSISTANT,
    "respond": ASSISTANT,
}


class Part(BaseModel):
    name: str = Field(description="As `sender` and `receiver` name it in a trace.")
    description: str
    nodes: list[str]
    capabilities: list[str] = Field(description="The intents that it serves, or the tools that it has.")


def server_part(server: str) -> str:
    return f"mcp:{server}"


def registry(services: Services) -> list[Part]:
    servers, tools = services.gate.servers, list(services.gate.servers.listings())
    parts = [
        (
            ORCHESTRATOR,
            "Understands the message, runs its jobs, and waits for approvals.",
            list(services.jobs),
        ),
        (RETRIEVER, "Calls tools through the gate, or proposes a call.", [each.name for each in tools]),
        (ASSISTANT, "Turns figures into findings, and words the reply.", ["analyze", "respond"]),
    ]
    if services.writer is not None:
        parts.append(
            (
                MODEL,
                "Asks for jobs and tools, and words answers. It decides nothing.",
                ["read", "write", "translate"],
            )
        )
    for name in [*servers.built_in, *servers.outside]:
        kind = "A built-in MCP server." if name in servers.built_in else "An MCP server of mcp.json."
        parts.append((server_part(name), kind, [each.tool for each in tools if each.server == name]))
    return [
        Part(
            name=name,
            description=description,
            nodes=[node for node, part in PLAYED_BY.items() if part == name],
            capabilities=capabilities,
        )
        for name, description, capabilities in parts
    ]
