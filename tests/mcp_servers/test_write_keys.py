import asyncio

from frontdesk.domain.caller import OWNER
from frontdesk.domain.calls import Call

FEEDBACK = Call(
    server="feedback", tool="collect_feedback", args={"customer_name": "Ann", "feedback": "Lovely"}
)


async def test_a_key_makes_a_write_happen_once_and_cannot_be_reused(desk):
    gate = desk.service.desk.services.gate
    outcomes = await asyncio.gather(*(gate.call(FEEDBACK, OWNER, "one key") for _ in range(10)))
    assert all(each == outcomes[0] and each.status == "done" for each in outcomes)
    other = FEEDBACK.model_copy(update={"args": {**FEEDBACK.args, "rating": 1}})
    assert (await gate.call(other, OWNER, "one key")).code == "key_reused"
    assert len(await desk.new_rows("feedback")) == 1


async def test_the_gate_runs_nothing_that_is_pending_rejected_or_merely_rehearsed(desk):
    gate, turn = desk.service.desk.services.gate, await desk.staff.say("Book a room tomorrow from 9 to 10")
    [approval] = turn["approvals"]
    assert (await gate.call(Call.model_validate(approval), OWNER, "a key")).code == "unapproved"
    assert (await gate.carry_out(approval["id"])).code == "unapproved"
    await desk.staff.reject(turn)
    assert (await gate.carry_out(approval["id"])).code == "unapproved"
    assert await desk.rows("bookings") == []
