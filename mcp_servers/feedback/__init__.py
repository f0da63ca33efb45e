"""The `feedback` server."""

from mcp_servers.feedback import entries, figures
from mcp_servers.server import BuiltIn

SERVER = BuiltIn("feedback", [*entries.TOOLS, *figures.TOOLS], [*entries.RESOURCES, *figures.RESOURCES])
