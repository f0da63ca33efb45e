"""The built-in MCP servers, each with its store."""
