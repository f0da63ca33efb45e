"""Sends customers their mail."""

from typing import Any

import sqlalchemy as sa

from frontdesk.database.outbox import alert_staff
from frontdesk.database.tables.workflows import mails
from frontdesk.domain.errors import SetupError
from frontdesk.domain.text.addresses import plain_address
from frontdesk.services import Services
from frontdesk.workflows import notifier
from frontdesk.workflows.queues import Failure, Queue, Rows
from frontdesk.workflows.targets import check_mail_url


class MailWorker:
    # A mail's text may hold a private link, so it is kept only until it is sent.
    queue = Queue(
        mails,
        sa.literal("mail"),
        delays=(5, 15, 60, 300, 900, 3600, 3600, 4 * 3600, 8 * 3600, 12 * 3600),
        spent={"subject": "", "body": "", "calendar": None},
    )

    def __init__(self, services: Services, url: str) -> None:
        self._services, self._url = services, url

    def serves(self, lane: str) -> bool:
        return True

    def name(self, lane: str) -> str:
        return "A mail to a customer"

    async def attempt(self, lane: str, rows: Rows) -> dict[str, Any]:
        (mail,) = rows
        await notifier.in_thread(self.send, mail.email, mail.subject, mail.body, mail.calendar)
        return {}

    def gave_up(self, connection: sa.Connection, row: sa.Row[Any], failure: Failure) -> None:
        facts = {"feedback_id": row.feedback_id, "words": row.subject, "problem": str(failure)}
        alert_staff(connection, "mail_failed", made_by=row.made_by, now=self._services.clock(), **facts)

    def send(self, to: str, subject: str, body: str, calendar: str | None = None) -> None:
        """Blocks."""
        if (address := plain_address(to)) is None:
            raise Failure("The address is not one plain e-mail address.", final=True)
        try:
            check_mail_url(self._url)
        except SetupError as error:
            raise Failure(str(error)) from None
        notifier.send_mail(self._url, self._services.business.name, address, subject, body, calendar)
