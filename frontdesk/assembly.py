"""Puts the parts together."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager

from api.context import Service
from api.credentials import Credentials
from api.limits import RateLimit
from checkpoints.credentials import signing_secret
from checkpoints.retention import forgetting
from domain.caller import OWNER
from domain.clock import Clock
from frontdesk.automation import open_workflows
from frontdesk.connecting import connected, entries_of, secrets_of
from frontdesk.data_folder import DataFolder
from frontdesk.hearing import Hearing, hearing, shared_encoder
from frontdesk.library import library_of
from frontdesk.people import People
from frontdesk.setup import setup_of
from frontdesk.speech import transcriber_of
from frontdesk.transfers import transfers_of
from graph.desk import Desk
from jobs.catalog import JOBS
from language.chat.chooser import Chooser
from language.chat.writer import Writer
from mcp_servers.rooms import set_rooms
from mcp_servers.work import Host
from nodes.turn import Services
from toolbox.courier import Courier
from toolbox.gate import Gate

_USUAL_ADDRESS = "http://127.0.0.1:8000"


@asynccontextmanager
async def open_services(
    folder: DataFolder, clock: Clock, heard: Hearing | None = None
) -> AsyncIterator[tuple[Services, Hearing, Host]]:
    """All that the graph needs. `heard` stands in for the understanding that the settings name."""
    async with AsyncExitStack() as stack:
        business = await asyncio.to_thread(folder.business)
        entries = await asyncio.to_thread(entries_of, folder)
        database = await asyncio.to_thread(stack.enter_context, folder.database())
        heard = heard or await stack.enter_async_context(hearing(folder.settings, business))
        library = await stack.enter_async_context(library_of(folder).watching())
        host = Host(database, business, clock, heard.understanding.opinion, library)
        await database.write(lambda connection: set_rooms(host.work(connection, OWNER)))
        servers = await stack.enter_async_context(connected(folder, business, entries, host))
        secrets, provider = secrets_of(folder, entries), heard.provider
        services = Services(
            business=business,
            clock=clock,
            database=database,
            gate=Gate(servers, Courier(database, clock, secrets, business.limits), database),
            jobs=JOBS,
            understanding=heard.understanding,
            writer=Writer(provider) if provider else None,
            chooser=Chooser(provider, shared_encoder()) if provider else None,
            secrets=secrets,
            public_url=(folder.settings.public_url or _USUAL_ADDRESS).rstrip("/"),
        )
        yield services, heard, host


@asynccontextmanager
async def open_service(
    folder: DataFolder, clock: Clock, heard: Hearing | None = None
) -> AsyncIterator[Service]:
    """A desk that is running turns, with what its doors need."""
    settings = folder.settings
    async with open_services(folder, clock, heard) as (services, heard, host):
        desk, provider = Desk(services), heard.provider
        secret = await services.database.write(signing_secret)
        retention = forgetting(services.database, services.business.retention_days, clock)
        async with desk.runner.running(), retention, open_workflows(folder, desk) as workflows:
            yield Service(
                desk=desk,
                credentials=Credentials(services.database, clock, secret, folder.staff_key()),
                people=People(services.database, services.business, clock),
                workflows=workflows,
                transfers=transfers_of(folder, host),
                transcriber=transcriber_of(folder, host),
                setup=setup_of(folder, host),
                rate_limit=RateLimit(settings.rate_limit),
                model=provider.model if provider else None,
                model_problem=lambda: provider.problem if provider else None,
            )
