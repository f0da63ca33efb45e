"""Hands the workflows their alert targets and their mail server."""

import logging

from frontdesk.domain.errors import SetupError
from frontdesk.folder.data_folder import DataFolder
from frontdesk.services import Services
from frontdesk.settings import revealed
from frontdesk.workflows.engine import Engine
from frontdesk.workflows.targets import check_locations, read_targets

log = logging.getLogger(__name__)


def engine_of(folder: DataFolder, services: Services, process_id: str) -> Engine:
    targets = read_targets(revealed(folder.settings.alert_urls))
    try:
        check_locations(targets, services.business)
    except SetupError as error:
        log.warning("%s", error)
    return Engine(services, process_id, targets, revealed(folder.settings.mail_url))
