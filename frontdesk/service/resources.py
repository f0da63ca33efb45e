"""The parts that outlive a change of settings: they are slow to make, or hold what must not be lost."""

import asyncio
import logging
from collections.abc import AsyncIterator, Mapping
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass

from frontdesk.api.limits import RateLimit
from frontdesk.database.engine import Database
from frontdesk.domain.business import Business
from frontdesk.domain.clock import Clock
from frontdesk.domain.text.secrets import Secrets
from frontdesk.folder.data_folder import DataFolder
from frontdesk.graph import metrics
from frontdesk.graph.observing import Observer
from frontdesk.jobs.definition import JobType
from frontdesk.lessons.store import Lessons
from frontdesk.mcp_servers.docs.library import Library
from frontdesk.service.host import library_of
from frontdesk.service.jobs import jobs_of
from frontdesk.service.readers import Readers, open_readers
from frontdesk.service.servers import entries_of, open_outside, secrets_of
from frontdesk.service.speech import transcriber_of
from frontdesk.settings import Settings
from frontdesk.speech import Transcriber
from frontdesk.toolbox.outside import OutsideServer

log = logging.getLogger(__name__)

_SLOW_SERVER_SECONDS = 15
"""The longest that a start waits for a server of `mcp.json`."""


@dataclass(frozen=True)
class Resources:
    folder: DataFolder
    clock: Clock
    business: Business
    """As it was at the start, and so is `readers`."""
    readers: Readers
    jobs: Mapping[str, JobType]
    database: Database
    library: Library
    lessons: Lessons
    outside: Mapping[str, OutsideServer]
    secrets: Secrets
    observers: list[Observer]
    transcriber: Transcriber | None
    rate_limit: RateLimit


@asynccontextmanager
async def open_resources(
    folder: DataFolder, clock: Clock, readers: Readers | None
) -> AsyncIterator[Resources]:
    """`readers` stands in for the understanding that the settings name."""
    async with AsyncExitStack() as stack:
        settings = folder.settings
        jobs = await asyncio.to_thread(jobs_of, settings)
        business = await asyncio.to_thread(folder.business)
        if business.clashes:
            log.warning("%s: %s", folder.business_file.name, business.clashes)
        entries = await asyncio.to_thread(entries_of, folder)
        secrets = secrets_of(folder, entries)
        database = await asyncio.to_thread(stack.enter_context, folder.database())
        readers = readers or await stack.enter_async_context(open_readers(settings, business, jobs))
        library = await stack.enter_async_context(
            library_of(folder).watching(sparingly=bool(readers.provider))
        )
        wait = min(business.limits.tool_seconds, _SLOW_SERVER_SECONDS)
        outside = await stack.enter_async_context(open_outside(entries, business, secrets, wait))
        yield Resources(
            folder=folder,
            clock=clock,
            business=business,
            readers=readers,
            jobs=jobs,
            database=database,
            library=library,
            lessons=Lessons(folder),
            outside=outside,
            secrets=secrets,
            observers=await stack.enter_async_context(_observers(settings, secrets)),
            transcriber=transcriber_of(settings),
            rate_limit=RateLimit(settings.rate_limit),
        )


@asynccontextmanager
async def _observers(settings: Settings, secrets: Secrets) -> AsyncIterator[list[Observer]]:
    """Who is told of each turn: the metrics always, and a collector if the settings name one."""
    if (endpoint := settings.traces_endpoint) is None:
        yield [metrics.count]
        return
    from frontdesk.service.telemetry import Telemetry

    telemetry = Telemetry(endpoint, secrets, with_text=settings.telemetry_text)
    try:
        yield [metrics.count, telemetry.export]
    finally:
        await asyncio.to_thread(telemetry.close)
