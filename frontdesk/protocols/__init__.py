"""What the servers and clients share on the wire: MCP's shapes, signatures, origins and strict JSON."""
