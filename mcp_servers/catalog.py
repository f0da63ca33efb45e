"""The built-in servers, by name."""

from mcp_servers import customers, feedback, rooms

SERVERS = {each.SERVER.name: each.SERVER for each in (feedback, customers, rooms)}
