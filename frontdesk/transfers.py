"""Import and export."""

from domain.transfers import Transfers
from frontdesk.data_folder import DataFolder
from mcp_servers.work import Host


def transfers_of(folder: DataFolder, host: Host) -> Transfers:
    return object()
