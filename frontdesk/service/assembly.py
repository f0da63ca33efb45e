"""Builds the service from its resources and one reading of the settings."""

import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import partial

from frontdesk.access.credentials import Credentials
from frontdesk.access.keys import signing_secret
from frontdesk.api.context import Service
from frontdesk.checkpoints.retention import forgetting
from frontdesk.domain.business import Business
from frontdesk.domain.caller import OWNER
from frontdesk.domain.clock import Clock
from frontdesk.domain.errors import SetupError
from frontdesk.folder.copies import erase_from_copies
from frontdesk.folder.data_folder import DataFolder
from frontdesk.graph.desk import Desk
from frontdesk.lessons.reader import TaughtUnderstanding
from frontdesk.lessons.teaching import Teacher
from frontdesk.mcp_servers.docs.uploads import Uploads
from frontdesk.mcp_servers.feedback.topics import filing_earlier
from frontdesk.mcp_servers.rooms import set_rooms
from frontdesk.mcp_servers.work import Host
from frontdesk.privacy.people import People
from frontdesk.service.host import host_of
from frontdesk.service.readers import Readers, shared_encoder
from frontdesk.service.resources import Resources, open_resources
from frontdesk.service.servers import open_servers
from frontdesk.service.setup import FolderSetup, Reloads
from frontdesk.services import Services
from frontdesk.settings import revealed
from frontdesk.toolbox.gate import Gate
from frontdesk.toolbox.outside_calls import OutsideCalls
from frontdesk.transfer.transfers import transfers_of
from frontdesk.understanding.chat.writer import Writer
from frontdesk.understanding.opinions import OpinionReader
from frontdesk.workflows.engine import Engine
from frontdesk.workflows.targets import check_locations, read_targets


@asynccontextmanager
async def open_services(
    folder: DataFolder, clock: Clock, readers: Readers | None = None
) -> AsyncIterator[tuple[Services, Readers, Host]]:
    """All that the graph needs. `readers` stands in for the understanding that the settings name."""
    async with (
        open_resources(folder, clock, readers) as resources,
        _services_on(resources, resources.business, resources.readers) as (services, host),
    ):
        yield services, resources.readers, host


@asynccontextmanager
async def open_service(
    folder: DataFolder, clock: Clock, readers: Readers | None = None
) -> AsyncIterator[Service]:
    """A desk that is running turns, with what the routes need. It reads the settings once."""
    async with (
        open_resources(folder, clock, readers) as resources,
        service_on(resources, resources.business, resources.readers, None) as service,
    ):
        yield service


@asynccontextmanager
async def service_on(
    resources: Resources, business: Business, readers: Readers, reloads: Reloads | None
) -> AsyncIterator[Service]:
    """All that follows from one reading of the settings."""
    folder, database, clock, provider = (
        resources.folder,
        resources.database,
        resources.clock,
        readers.provider,
    )
    async with _services_on(resources, business, readers) as (services, host):
        desk = Desk(services, resources.observers)
        secret = await database.write(signing_secret)
        retention = forgetting(database, business.retention_days, clock)
        opinions = OpinionReader(shared_encoder(), business)
        filing = filing_earlier(database, business.all_topics, opinions.read_many)
        uploads = Uploads(folder.docs, resources.library)
        teacher = Teacher(host, resources.lessons, services.jobs)
        workflows = engine_of(folder, services, desk.runner.process_id)
        # In this order: workflows claim their work under the runner's presence.
        async with desk.runner.running(), retention, filing, workflows.running():
            yield Service(
                desk=desk,
                credentials=Credentials(database, clock, secret, folder.staff_key()),
                people=People(database, business, clock, partial(erase_from_copies, resources.folder)),
                workflows=workflows,
                transfers=transfers_of(folder, host),
                transcriber=resources.transcriber,
                setup=FolderSetup(folder, host, uploads, teacher, reloads),
                rate_limit=resources.rate_limit,
                model=provider.model if provider else None,
                model_problem=lambda: provider.problem if provider else None,
                studio=folder.settings.studio,
            )


@asynccontextmanager
async def _services_on(
    resources: Resources, business: Business, readers: Readers
) -> AsyncIterator[tuple[Services, Host]]:
    folder, database, clock, secrets = (
        resources.folder,
        resources.database,
        resources.clock,
        resources.secrets,
    )
    jobs, provider = resources.jobs, readers.provider
    host = host_of(
        folder.settings, database, business, clock, readers.best(business, jobs), resources.library
    )
    async with open_servers(folder, host, resources.outside) as servers:
        await database.write(lambda connection: set_rooms(host.work(connection, OWNER)))
        taught = TaughtUnderstanding(readers.understanding, resources.lessons, shared_encoder())
        services = Services(
            business=business,
            clock=clock,
            database=database,
            gate=Gate(servers, OutsideCalls(database, clock, secrets, business.limits), database),
            jobs=jobs,
            understanding=taught,
            lesson_for=taught.lesson_for,
            documents_are_ready=lambda: resources.library.is_ready,
            writer=Writer(provider) if provider else None,
            agent=readers.agent,
            secrets=secrets,
            public_url=host.public_url,
        )
        yield services, host


log = logging.getLogger(__name__)


def engine_of(folder: DataFolder, services: Services, process_id: str) -> Engine:
    targets = read_targets(revealed(folder.settings.alert_urls))
    try:
        check_locations(targets, services.business)
    except SetupError as error:
        log.warning("%s", error)
    return Engine(services, process_id, targets, revealed(folder.settings.mail_url))
