"""The job that serves each intent."""

from frontdesk.jobs import (
    analysis,
    book_room,
    bookings,
    customer_lookup,
    feedback,
    find_room,
    handoff,
    memory,
    pleasantries,
    questions,
    status,
    support,
    tasks,
    update_customer,
    use_tools,
)
from frontdesk.jobs.job import JobType

JOBS: dict[str, JobType] = {
    "give_feedback": feedback.JOB,
    "check_status": status.JOB,
    "analyze_feedback": analysis.JOB,
    "customer_lookup": customer_lookup.LOOK_UP,
    "list_customers": customer_lookup.LIST,
    "update_customer": update_customer.JOB,
    "support_request": support.JOB,
    "human_handoff": handoff.JOB,
    "find_room": find_room.JOB,
    "book_room": book_room.JOB,
    "list_bookings": bookings.LIST,
    "cancel_booking": bookings.CANCEL,
    "general_question": questions.JOB,
    "remember": memory.JOB,
    "manage_tasks": tasks.JOB,
    "use_tools": use_tools.JOB,
    "small_talk": pleasantries.SMALL_TALK,
    "out_of_scope": questions.OUT_OF_SCOPE,
}
