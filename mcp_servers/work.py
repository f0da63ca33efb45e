"""What a built-in server is handed, and what each of its calls works with."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from datetime import date, datetime, time

import sqlalchemy as sa

from frontdesk.database.engine import Database
from frontdesk.domain.business import Business
from frontdesk.domain.caller import Caller
from frontdesk.domain.clock import Clock
from frontdesk.domain.errors import Forbidden
from frontdesk.domain.slots import TIME_FORMAT, Opinion
from frontdesk.domain.subjects import Subjects
from frontdesk.mcp_servers.docs.library import Library


@dataclass(frozen=True)
class Work:
    connection: sa.Connection
    caller: Caller
    business: Business
    now: datetime
    thread_id: str | None = None
    subjects: Subjects | None = None
    is_rehearsal: bool = False

    @property
    def today(self) -> date:
        return self.business.local(self.now).date()

    def midnight(self, day: date) -> datetime:
        return datetime.combine(day, time(), self.business.timezone)

    def written(self, moment: datetime) -> str:
        return self.business.local(moment).strftime(TIME_FORMAT)

    def require_staff(self) -> None:
        if not self.caller.is_staff:
            raise Forbidden("Only staff may do that.")

    def own(self, table: sa.Table) -> sa.ColumnElement[bool]:
        """The rows that the caller made, or that are on their account."""
        if self.caller.customer_id is not None:
            return table.c.customer_id == self.caller.customer_id
        return table.c.made_by == self.caller.key

    def visible(self, table: sa.Table) -> sa.ColumnElement[bool]:
        return sa.true() if self.caller.is_staff else self.own(table)


@dataclass(frozen=True)
class Host:
    database: Database
    business: Business
    clock: Clock
    opinion: Callable[[str], Awaitable[Opinion]]
    library: Library | None = None
    public_url: str = ""
    can_mail: bool = False
    subjects: Subjects | None = None
    detect_language: Callable[[str, str], str] = lambda text, usual: usual

    def work(
        self, connection: sa.Connection, caller: Caller, thread_id: str | None = None, rehearsal: bool = False
    ) -> Work:
        return Work(connection, caller, self.business, self.clock(), thread_id, self.subjects, rehearsal)
