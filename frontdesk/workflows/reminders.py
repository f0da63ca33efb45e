"""Has the rooms server remind guests of their bookings."""

from frontdesk.checkpoints.threads import new_id
from frontdesk.domain.calls import call_to
from frontdesk.services import Services
from frontdesk.workflows.feedback_calls import WORKFLOWS


async def remind_guests(services: Services) -> None:
    """It looks first, since each write is audited. A server that replaces ours sends its own reminders."""
    if "rooms" not in services.gate.servers.built_in or not services.business.bookings.reminder_hours:
        return
    due = await services.gate.call(call_to("rooms.count_due_reminders"), WORKFLOWS)
    if due.result.get("count"):
        await services.gate.direct(call_to("rooms.send_reminders"), WORKFLOWS, new_id(), services.clock())
