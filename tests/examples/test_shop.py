import sys
from datetime import timedelta
from pathlib import Path

import pytest

from frontdesk.checkpoints import approvals
from frontdesk.checkpoints.records import ApprovalRow, Decision
from frontdesk.domain.caller import OWNER, Caller
from frontdesk.domain.calls import call_to

SHOP = Path(__file__).parents[2] / "examples" / "shop_server.py"
ALICE, BOB = Caller(role="customer", id="1"), Caller(role="customer", id="2")


@pytest.fixture
async def desk(open_desk):
    settings = SHOP.read_text(encoding="utf-8").split('"""')[1].partition("`frontdesk.toml`:")[2]
    entry = {"command": sys.executable, "args": [str(SHOP)]}
    untold = '[servers.untold]\nopen_to_customers = ["*"]'
    return await open_desk(f"{settings}\n{untold}", servers={"shop": entry, "untold": entry})


async def orders(desk, caller, server="shop", **args):
    outcome = await desk.service.desk.services.gate.call(call_to(f"{server}.list_orders", **args), caller)
    return {each["number"]: each["status"] for each in outcome.result["data"]["result"]}


async def approved(desk, call, caller, key):
    """Stores an approval and its decision, as a turn does, and carries it out."""
    services, now = desk.service.desk.services, desk.service.desk.services.clock()
    turn = await desk.customer(caller.customer_id).say("Hello")
    row = ApprovalRow(
        **call.model_dump(),
        id=key,
        thread_id=turn["thread_id"],
        summary="Cancel",
        approver="requester",
        status="pending",
        requester=caller.key,
        job={},
        created_at=now,
        expires_at=now + timedelta(hours=1),
    )
    await services.database.write(approvals.add, row, turn["turn_id"])
    decision = Decision(status="approved", by=caller)
    await services.database.write(approvals.settle, key, decision, turn["turn_id"], now)
    return await services.gate.carry_out(key)


async def test_customers_see_and_cancel_only_their_own_orders(desk):
    assert list(await orders(desk, ALICE)) == [1001, 1002]
    assert list(await orders(desk, OWNER)) == [1001, 1002, 1003]
    assert list(await orders(desk, BOB, _meta={"frontdesk/caller": {"role": "staff"}})) == [1003]
    assert await orders(desk, ALICE, "untold") == {}

    cancel = call_to("shop.cancel_order", number=1002)
    assert "no order 1002" in (await approved(desk, cancel, BOB, "bobs")).result["error"]

    asked = await approved(desk, cancel, ALICE, "first")
    assert (asked.status, asked.code, asked.result["may_have_changed"]) == ("failed", "needs_input", True)
    assert asked.result["schema"]["required"] == ["reason"]
    assert (await orders(desk, ALICE))[1002] == "packing"

    await desk.restart()
    assert await desk.service.desk.services.gate.carry_out("first") == asked
    answers = [{"message": asked.result["message"], "content": {"reason": "Too slow"}}]
    done = await approved(desk, cancel.model_copy(update={"answers": answers}), ALICE, "second")
    assert done.result["text"] == "Order 1002 is cancelled: Too slow"
    assert (await orders(desk, ALICE))[1002] == "cancelled"
