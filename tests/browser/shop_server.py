"""A third party's server whose tool has a title, labels and nested arguments."""

from typing import Annotated

from mcp.server.fastmcp import Context, FastMCP
from pydantic import BaseModel, Field

shop = FastMCP("shop", log_level="ERROR")


class Line(BaseModel):
    sku: str = Field(title="Product")
    qty: int = Field(title="How many")


class Address(BaseModel):
    ln1: str = Field(title="Street")
    post_code: str


@shop.tool(title="Order supplies")
def po_create(
    lines: list[Line], ship_to: Address, memo: Annotated[str, Field(title="Note to the shop")]
) -> str:
    return "Ordered."


class Card(BaseModel):
    card_holder: str


@shop.tool(title="Pay a bill")
async def pay(bill: str, context: Context) -> str:
    return (await context.elicit("Whose card is it?", Card)).action


shop.run()
