"""Speech to text."""

from domain.speech import Transcriber
from frontdesk.data_folder import DataFolder
from mcp_servers.work import Host


def transcriber_of(folder: DataFolder, host: Host) -> Transcriber:
    return object()
