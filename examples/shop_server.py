"""A shop whose customers see only their own orders. In the data folder's `mcp.json`:

{"mcpServers": {"shop": {"command": "/path/to/.venv/bin/python", "args": ["/path/to/shop_server.py"]}}}

And in its `frontdesk.toml`:

[servers.shop]
tell_caller = true
open_to_customers = ["*"]

[policies]
shop.cancel_order = "requester"
"""

from mcp.server.fastmcp import Context, FastMCP
from mcp.types import ToolAnnotations
from pydantic import BaseModel, Field

server = FastMCP("shop", log_level="WARNING")


class Order(BaseModel):
    number: int
    email: str
    item: str
    status: str


class Cancellation(BaseModel):
    reason: str = Field(title="Reason")


ORDERS = [
    Order(number=1001, email="alice.johnson@example.com", item="Desk lamp", status="shipped"),
    Order(number=1002, email="alice.johnson@example.com", item="Notebook", status="packing"),
    Order(number=1003, email="bob.martinez@example.com", item="Kettle", status="packing"),
]


def visible_orders(context: Context) -> list[Order]:
    """The caller comes in `_meta`, which only the desk writes. Never take it from an argument."""
    caller = getattr(context.request_context.meta, "frontdesk/caller", {})
    if caller.get("role") == "staff":
        return ORDERS
    return [order for order in ORDERS if order.email == (caller.get("email") or "").lower()]


@server.tool(annotations=ToolAnnotations(readOnlyHint=True, openWorldHint=False))
def list_orders(context: Context) -> list[Order]:
    """The caller's orders, and where each one is."""
    return visible_orders(context)


@server.tool()
async def cancel_order(number: int, context: Context) -> str:
    """Cancels an order that has not been shipped."""
    order = next((each for each in visible_orders(context) if each.number == number), None)
    if order is None or order.status != "packing":
        raise ValueError(f"You have no order {number} that can be cancelled.")
    # Ask before changing anything: the desk brings the answer in a new call.
    answer = await context.elicit(f"Why are you cancelling order {number}?", Cancellation)
    if answer.action != "accept":
        return "The order stands."
    order.status = "cancelled"
    return f"Order {number} is cancelled: {answer.data.reason}"


if __name__ == "__main__":
    server.run()
