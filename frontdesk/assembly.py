"""Puts the parts together."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from functools import partial

from mcp.shared.memory import create_connected_server_and_client_session

from api.context import Service
from api.credentials import Credentials
from api.limits import RateLimit
from checkpoints.credentials import signing_secret
from checkpoints.retention import forgetting
from domain.caller import OWNER
from domain.clock import Clock
from frontdesk.data_folder import DataFolder
from frontdesk.hearing import Hearing, hearing
from frontdesk.people import People
from graph.desk import Desk
from jobs.catalog import JOBS
from language.chat.writer import Writer
from mcp_servers.catalog import SERVERS
from mcp_servers.rooms import set_rooms
from mcp_servers.work import Host
from nodes.turn import Services
from toolbox.connection import Connection
from toolbox.gate import Gate


@asynccontextmanager
async def open_services(
    folder: DataFolder, clock: Clock, heard: Hearing | None = None
) -> AsyncIterator[tuple[Services, Hearing]]:
    """All that the graph needs. `heard` stands in for the understanding that the settings name."""
    async with AsyncExitStack() as stack:
        business = await asyncio.to_thread(folder.business)
        database = await asyncio.to_thread(stack.enter_context, folder.database())
        heard = heard or await stack.enter_async_context(hearing(folder.settings, business))
        host = Host(database, business, clock, heard.understanding.opinion)
        await database.write(lambda connection: set_rooms(host.work(connection, OWNER)))
        connections = []
        for name, built_in in SERVERS.items():
            server = built_in.server(host, inside_desk=True)
            connection = Connection(name, partial(create_connected_server_and_client_session, server))
            stack.push_async_callback(connection.close)
            await connection.open()
            connections.append(connection)
        services = Services(
            business=business,
            clock=clock,
            database=database,
            gate=Gate(connections, business, database),
            jobs=JOBS,
            understanding=heard.understanding,
            writer=Writer(heard.provider) if heard.provider else None,
        )
        yield services, heard


@asynccontextmanager
async def open_service(
    folder: DataFolder, clock: Clock, heard: Hearing | None = None
) -> AsyncIterator[Service]:
    """A desk that is running turns, with what its doors need."""
    settings = folder.settings
    async with open_services(folder, clock, heard) as (services, heard):
        desk, provider = Desk(services, settings.secrets), heard.provider
        secret = await services.database.write(signing_secret)
        retention = forgetting(services.database, services.business.retention_days, clock)
        async with desk.runner.running(), retention:
            yield Service(
                desk=desk,
                credentials=Credentials(services.database, clock, secret, folder.staff_key()),
                people=People(services.database, services.business, clock),
                rate_limit=RateLimit(settings.rate_limit),
                model=provider.model if provider else None,
                model_problem=lambda: provider.problem if provider else None,
            )
