"""The log: to standard error, and with no secret in it."""

import logging
import sys

from domain.secrets import Secrets

_OURS = (
    "api",
    "checkpoints",
    "database",
    "frontdesk",
    "graph",
    "language",
    "mcp_servers",
    "nodes",
    "toolbox",
)


class _Hiding(logging.Formatter):
    def __init__(self, secrets: Secrets) -> None:
        super().__init__("%(asctime)s %(levelname)s %(message)s", "%Y-%m-%d %H:%M:%S")
        self._secrets = secrets

    def format(self, record: logging.LogRecord) -> str:
        return self._secrets.hide(super().format(record))


def start_logging(secrets: Secrets, *, verbose: bool) -> None:
    """Other libraries stay quiet even when verbose: theirs would print headers and people's words."""
    handler = logging.StreamHandler(sys.stderr)
    handler.setFormatter(_Hiding(secrets))
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    # It logs a traceback for each line of noise from a server. What matters of that is logged by `toolbox`.
    logging.getLogger("mcp.client").setLevel(logging.CRITICAL)
    for name in _OURS:
        logging.getLogger(name).setLevel(logging.DEBUG if verbose else logging.INFO)
