"""The built-in servers, by name."""

from frontdesk.mcp_servers import customers, feedback, notes, rooms
from frontdesk.mcp_servers.docs import tools as docs

SERVERS = {each.SERVER.name: each.SERVER for each in (feedback, customers, rooms, docs, notes)}
