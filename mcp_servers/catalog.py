"""The built-in servers, by name."""

from frontdesk.mcp_servers import customers, docs, feedback, notes, rooms

SERVERS = {each.SERVER.name: each.SERVER for each in (feedback, customers, rooms, docs, notes)}
