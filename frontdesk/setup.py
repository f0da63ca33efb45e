"""The business's own settings and documents."""

from domain.setup import Setup
from frontdesk.data_folder import DataFolder
from mcp_servers.work import Host


def setup_of(folder: DataFolder, host: Host) -> Setup:
    return object()
