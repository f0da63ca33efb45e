"""Mails staff's reply to a complaint, as soon as there is both a reply and an address."""

from typing import Any

import sqlalchemy as sa

from frontdesk.database.outbox import queue_mail
from frontdesk.database.tables.customers import customers
from frontdesk.database.tables.feedback import feedback, follow_ups
from frontdesk.database.tables.workflows import mails
from frontdesk.domain.text.addresses import address_in
from frontdesk.mcp_servers.work import Work

WITH_ACCOUNTS = (
    sa.select(feedback, follow_ups.c.mail_subject, customers.c.email.label("account_email"))
    .join_from(follow_ups, feedback)
    .outerjoin(customers, customers.c.id == feedback.c.customer_id)
)


def address_of(row: sa.Row[Any]) -> str | None:
    """The one that came with the complaint, else the account's."""
    return address_in(row.contact) or address_in(row.account_email)


def mail_reply(work: Work, feedback_id: int) -> None:
    """Once, unless that mail failed and the address has been corrected. The caller holds the entry's row."""
    row = work.connection.execute(WITH_ACCOUNTS.where(feedback.c.id == feedback_id)).first()
    if row is None or row.reply is None or (address := address_of(row)) is None:
        return
    earlier = sa.exists().where(
        mails.c.feedback_id == feedback_id, sa.or_(mails.c.status != "failed", mails.c.email == address)
    )
    if not work.connection.scalar(sa.select(earlier)):
        about: dict[str, Any] = {"made_by": row.made_by, "now": work.now, "feedback_id": feedback_id}
        queue_mail(work.connection, address, row.mail_subject, row.reply, **about)
