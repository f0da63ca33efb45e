"""Starts the workflows and the sending of alerts."""

import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from domain.errors import SetupError
from frontdesk.folder.data_folder import DataFolder
from frontdesk.settings import revealed
from graph.desk import Desk
from nodes.turn import Services
from workflows.engine import Engine
from workflows.targets import check_locations, read_targets

log = logging.getLogger(__name__)


def engine_of(folder: DataFolder, services: Services, process_id: str) -> Engine:
    targets = read_targets(revealed(folder.settings.alert_urls))
    try:
        check_locations(targets, services.business)
    except SetupError as error:
        log.warning("%s", error)
    return Engine(services, process_id, targets, revealed(folder.settings.mail_url))


@asynccontextmanager
async def open_workflows(folder: DataFolder, desk: Desk) -> AsyncIterator[Engine]:
    """Open it while the desk's runner is running: work is claimed under that one's presence."""
    engine = engine_of(folder, desk.services, desk.runner.process_id)
    async with engine.running():
        yield engine
