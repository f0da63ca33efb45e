"""Writes to the person whom a record is about, in the transaction of the write that has news for them."""

from frontdesk.checkpoints import handover, threads
from frontdesk.domain.caller import Caller
from frontdesk.mcp_servers.work import Work


def person_of(customer_id: int | None, made_by: str) -> Caller | None:
    """None for a record that staff entered for someone with no account."""
    person = Caller.from_key(f"customer:{customer_id}" if customer_id else made_by)
    return None if person.is_staff else person


def post_to(
    work: Work,
    person: Caller | None,
    thread_id: str | None,
    text: str,
    *,
    title: str,
    about: dict[str, int] | None = None,
) -> str | None:
    """Posts in that thread, if it is still theirs, and returns the one that it used.

    Otherwise a customer gets a new thread with the `title`, and a visitor's last one is used.
    `about` names the record that their answer is to reach.
    """
    if person is None:
        return None
    thread = threads.locked(work.connection, thread_id) if thread_id else None
    if thread is None or thread.owner != person.key:
        thread = (
            threads.create(work.connection, threads.new_id(), person, title, work.now)
            if person.role == "customer"
            else threads.last_used(work.connection, person)
        )
    if thread is None:
        return None
    author = work.caller.id if work.caller.is_staff else None
    handover.post(work.connection, thread, text, work.now, author=author, about=about)
    return str(thread.id)
