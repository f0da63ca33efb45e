"""Runs each workflow once, and sends what waits in the outbox."""

import asyncio
import logging
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager, suppress
from datetime import date, datetime, timedelta
from functools import partial
from typing import Any

import sqlalchemy as sa
from pydantic import BaseModel

from frontdesk.checkpoints.threads import new_id
from frontdesk.database.faults import Unavailable
from frontdesk.database.outbox import queue_run
from frontdesk.database.tables.workflows import alerts, mails, runs
from frontdesk.domain.caller import Caller
from frontdesk.domain.errors import Conflict, Invalid
from frontdesk.domain.records.feedback import NEGATIVE_FEEDBACK_ALERT
from frontdesk.services import Services
from frontdesk.workflows import notifier
from frontdesk.workflows.alert_sending import UNROUTED, AlertWorker
from frontdesk.workflows.mail import MailWorker
from frontdesk.workflows.phrasebook import phrasebook
from frontdesk.workflows.queues import Failure, QueueRunner, Worker
from frontdesk.workflows.reminders import remind_guests
from frontdesk.workflows.retention import delete_old
from frontdesk.workflows.runs import Run, RunWorker, find_run
from frontdesk.workflows.schedule import day_before, queue_due, schedules_of
from frontdesk.workflows.targets import NO_MAIL, NO_TARGET, Target
from frontdesk.workflows.webhook_sending import WebhookWorker

log = logging.getLogger(__name__)

_LOOK_SECONDS = 1
_TIDY_EVERY, _REMIND_EVERY = timedelta(hours=1), timedelta(minutes=5)
_WATCH_SECONDS, _LONGEST_WATCH_SECONDS = 0.05, 600
_MAIL_WATCH_SECONDS = 8
_FIRST_DAY = date(1971, 1, 1)


class TestResult(BaseModel):
    name: str
    locations: Sequence[str] = ()
    delivered: bool
    problem: str | None = None


class Engine:
    """`process_id` must be present on the database for as long as the engine is open."""

    def __init__(
        self, services: Services, process_id: str, targets: Sequence[Target], mail_url: str | None
    ) -> None:
        self.targets, self.can_mail = targets, bool(mail_url)
        self._services, self._database, self._clock = services, services.database, services.clock
        self._alerts, self._webhooks = AlertWorker(services, targets), WebhookWorker(services)
        self._mail = MailWorker(services, mail_url) if mail_url else None
        workers: list[Worker] = [RunWorker(services), self._webhooks]
        workers += [self._alerts] if targets else []
        workers += [self._mail] if self._mail else []
        self._news = asyncio.Event()
        self._queues = QueueRunner(self._database, self._clock, process_id, workers, self._news.set)
        # All that an idle engine costs is this one read a second.
        unrouted = sa.select(sa.literal(alerts.name), sa.literal("")).where(sa.exists().where(UNROUTED))
        self._due = sa.union_all(*(each.queue.due() for each in workers), *([unrouted] if targets else []))
        self._next_tick: datetime | None = None
        self._reminded_at = self._clock()

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        """Keeps the schedules, and works through whatever falls due."""
        async with self.on_request():
            await self._tick()
            if self.targets:
                await self._database.write(self._alerts.route_again)
            looking = asyncio.create_task(self._keep_looking())
            try:
                yield
            finally:
                looking.cancel()
                await asyncio.wait([looking])

    @asynccontextmanager
    async def on_request(self) -> AsyncIterator[None]:
        """Does only what it is asked to."""
        try:
            yield
        finally:
            await self._queues.drain()
            await self._webhooks.aclose()

    async def catch_up(self) -> None:
        """Does all that is due, and returns when nothing is left that this process can do now."""
        fruitless = 0
        # One fruitless look may only have lost the work to the loop, whose work can bring more.
        while fruitless < 2 and (started := await self._look()):
            fruitless = 0 if any(await asyncio.gather(*map(asyncio.shield, started))) else fruitless + 1

    async def run_by_hand(
        self, workflow: str, staff: Caller, day: date | None = None, feedback_id: int | None = None
    ) -> Run:
        """Even one that is switched off. Returns after the first attempt."""
        now, business = self._clock(), self._services.business
        args: dict[str, Any]
        if workflow == NEGATIVE_FEEDBACK_ALERT:
            if feedback_id is None:
                raise Invalid("feedback_id: name the feedback to follow up.")
            subject, args = str(feedback_id), {"feedback_id": feedback_id}
        else:
            day = day or day_before(now, business.timezone)
            if not _FIRST_DAY <= day <= business.local(now).date():
                raise Invalid(f"There can be no report on {day}. Give a day from {_FIRST_DAY} up to today.")
            subject, args = day.isoformat(), {"day": day.isoformat()}
        subject = f"{subject} {new_id()}"
        await self._database.write(queue_run, workflow, subject, now=now, started_by=staff.id, **args)
        run = await self.first_attempt(workflow, subject)
        assert run is not None
        return run

    async def first_attempt(self, workflow: str, subject: str) -> Run | None:
        """Waits for it, whichever process makes it. None if there is no such run."""
        until = asyncio.get_running_loop().time() + _LONGEST_WATCH_SECONDS
        while True:
            run = await self._database.read(find_run, workflow, subject)
            tried = run is None or (run.attempts > 0 and run.status != "running")
            if tried or self._queues.closed or asyncio.get_running_loop().time() > until:
                return run
            self._queues.start(runs.name, workflow)
            await asyncio.sleep(_WATCH_SECONDS)

    async def first_mailing(self, mail_id: int) -> str:
        """The mail's status after its first attempt, or after as long as a person will wait for that."""
        query = sa.select(mails.c.status, mails.c.problem).filter_by(id=mail_id)
        until = asyncio.get_running_loop().time() + _MAIL_WATCH_SECONDS
        while True:
            self._queues.start(mails.name, "mail")
            mail = await self._database.read(lambda connection: connection.execute(query).first())
            if mail is None:
                return "failed"
            if mail.status != "waiting" or mail.problem or asyncio.get_running_loop().time() > until:
                return str(mail.status)
            await asyncio.sleep(_WATCH_SECONDS)

    async def send_tests(self, mail_to: str | None) -> list[TestResult]:
        """A message to each target, and to that address as a customer would get it. None is retried."""
        tests = [
            _test(each.name, each.locations, partial(self._alerts.send_test, each)) for each in self.targets
        ]
        if mail_to is not None:
            tests.append(_test("mail", (), partial(self._mail_test, mail_to)))
        if not tests:
            raise Conflict(NO_TARGET, "no_target")
        return await asyncio.gather(*tests)

    def _mail_test(self, to: str) -> None:
        if self._mail is None:
            raise Failure(NO_MAIL)
        say = phrasebook(self._services.business.language)
        self._mail.send(to, say("alerts.test_title"), say("alerts.test_mail"))

    async def _keep_looking(self) -> None:
        while True:
            self._news.clear()
            try:
                await self._look()
            except Unavailable as error:
                # The turn runner has said so already.
                log.debug("%s", error)
            except Exception:
                log.exception("The look for workflows and alerts that are due failed.")
            with suppress(TimeoutError):
                async with asyncio.timeout(_LOOK_SECONDS):
                    await self._news.wait()

    async def _look(self) -> list[asyncio.Task[bool]]:
        if self._next_tick is not None and self._clock() >= self._next_tick:
            await self._tick()
        if self._next_tick is not None and self._clock() >= self._reminded_at + _REMIND_EVERY:
            self._reminded_at = self._clock()
            await remind_guests(self._services)
        due = await self._database.read(self._find_due)
        started = self._start(due)
        if (alerts.name, "") in due:
            # A complaint's plan is nearly ready, and can share a message with its safety notice.
            if planning := self._queues.busy.get((runs.name, NEGATIVE_FEEDBACK_ALERT)):
                await asyncio.wait([planning], timeout=_LOOK_SECONDS)
            await self._database.write(self._alerts.route, self._clock())
            started += self._start(await self._database.read(self._find_due))
        return started

    def _start(self, due: list[tuple[str, str]]) -> list[asyncio.Task[bool]]:
        return [
            task for queue, lane in due if queue != alerts.name and (task := self._queues.start(queue, lane))
        ]

    def _find_due(self, connection: sa.Connection) -> list[tuple[str, str]]:
        return [(queue, lane) for queue, lane in connection.execute(self._due, {"now": self._clock()})]

    async def _tick(self) -> None:
        now, business = self._clock(), self._services.business
        schedules = schedules_of(business)
        await self._database.write(queue_due, schedules, now)
        await self._database.write(delete_old, business.retention_days, now)
        self._next_tick = min(now + _TIDY_EVERY, *(each.next(now) for each in schedules))


async def _test(name: str, locations: Sequence[str], send: Callable[[], None]) -> TestResult:
    try:
        await notifier.in_thread(send)
    except Failure as failure:
        return TestResult(name=name, locations=locations, delivered=False, problem=str(failure))
    return TestResult(name=name, locations=locations, delivered=True)
