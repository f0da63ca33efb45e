"""The `feedback` server."""

from frontdesk.mcp_servers.feedback import entries, figures, follow_ups
from frontdesk.mcp_servers.server import BuiltIn

SERVER = BuiltIn(
    "feedback", [*entries.TOOLS, *follow_ups.TOOLS, *figures.TOOLS], [*entries.RESOURCES, *figures.RESOURCES]
)
