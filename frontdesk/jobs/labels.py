"""Today's names for intents and kinds that release 0.1.0 stored in paused jobs, lessons and examples."""

_RENAMED = {
    **{
        f"support_request.{kind}": f"change_ticket.{kind}"
        for kind in ("close", "reopen", "assign", "comment", "priority")
    },
    "support_request.contact": "add_contact",
    "give_feedback.contact": "add_contact",
    "list_customers.tickets": "list_tickets",
    "customer_lookup.tickets": "list_tickets",
}


def current_label(label: str) -> str:
    return _RENAMED.get(label, label)
