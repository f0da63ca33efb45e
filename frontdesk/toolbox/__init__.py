"""MCP clients, and the gate that every tool call passes."""
