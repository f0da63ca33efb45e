"""An MCP server of your own. It takes no code in Frontdesk, only an entry in the data folder's `mcp.json`:

{"mcpServers": {"bakery": {
  "command": "/path/to/.venv/bin/python",
  "args": ["/path/to/bakery_server.py", "/path/to/orders.txt"]
}}}

Then, in `frontdesk chat`: /call bakery.order_cake {"flavour": "lemon", "day": "2027-01-31"}
"""

import sys
from datetime import date
from pathlib import Path
from typing import Literal

from mcp.server.fastmcp import FastMCP
from mcp.types import ToolAnnotations

server = FastMCP("bakery", log_level="WARNING")
orders = Path(sys.argv[1])


# The desk runs a read-only tool at once. Any other waits for staff's approval.
@server.tool(annotations=ToolAnnotations(readOnlyHint=True, openWorldHint=False))
def list_cake_orders() -> str:
    """The cakes that have been ordered."""
    return orders.read_text(encoding="utf-8") if orders.exists() else "No orders yet."


@server.tool()
def order_cake(flavour: Literal["chocolate", "lemon", "matcha"], day: date) -> str:
    """Orders a whole cake for a day."""
    with orders.open("a", encoding="utf-8") as file:
        print(day, flavour, file=file)
    return f"A {flavour} cake is ordered for {day}."


if __name__ == "__main__":
    server.run()
