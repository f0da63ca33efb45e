"""A job with slots of its own, over the shop of shop_server.py.

FRONTDESK_JOBS=examples/track_order.py frontdesk serve
"""

from datetime import date

from pydantic import BaseModel, Field

from frontdesk import Finish, Job, Steps, define_job, use_tool


class Order(BaseModel):
    number: str = Field(title="your order's number", pattern=r"^\d{4}$")
    needed_by: date | None = None


@define_job(
    slots=Order,
    roles=["customer", "staff"],
    examples=[
        "Where is my order?",
        "Has order 2417 been shipped?",
        "Track my parcel",
        "Will my order be here by Friday?",
        "我的订单到哪了？",
        "订单2417发货了吗",
    ],
)
def track_order(job: Job[Order]) -> Steps:
    """Asks where an order from the shop is."""
    found = yield from use_tool("shop.list_orders")
    order = next((each for each in found["data"]["result"] if str(each["number"]) == job.slots.number), None)
    if order is None:
        return Finish(f"You have no order {job.slots.number}.")
    deadline = (
        f" Ask our staff if it must be there by {job.slots.needed_by:%d %B}." if job.slots.needed_by else ""
    )
    return Finish(f"{order['item']}: {order['status']}.{deadline}")
