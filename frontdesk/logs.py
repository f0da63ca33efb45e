"""The log: to standard error, and with no secret in it."""

import logging
import re
import sys
from datetime import UTC, datetime
from typing import Any

from frontdesk.domain.spans import current_recording
from frontdesk.domain.text import json_line
from frontdesk.domain.text.secrets import Secrets

# Pydantic's errors and PostgreSQL's quote the values that they refuse, which may be someone's words.
_QUOTED_VALUE = re.compile(r"input_value=.*, (?=input_type=)|^DETAIL:  .*\n?", re.MULTILINE)


class _Hiding(logging.Formatter):
    def __init__(self, secrets: Secrets) -> None:
        super().__init__("%(asctime)s %(levelname)s %(message)s", "%Y-%m-%d %H:%M:%S")
        self._secrets = secrets

    def formatException(self, ei: Any) -> str:
        return _QUOTED_VALUE.sub("", super().formatException(ei))

    def format(self, record: logging.LogRecord) -> str:
        return self._secrets.hide(super().format(record))


class _Json(_Hiding):
    def format(self, record: logging.LogRecord) -> str:
        line = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "logger": record.name,
            "message": self._secrets.hide(record.getMessage()),
        }
        if about := record if hasattr(record, "turn_id") else current_recording():
            line |= {name: getattr(about, name) for name in ("thread_id", "turn_id")}
        if record.exc_info:
            line["exception"] = self._secrets.hide(self.formatException(record.exc_info))
        return json_line(line)


def start_logging(secrets: Secrets, *, verbose: bool, as_json: bool = False) -> None:
    """Other libraries stay quiet even when verbose: theirs would print headers and people's words."""
    handler = logging.StreamHandler(sys.stderr)
    handler.setFormatter(_Json(secrets) if as_json else _Hiding(secrets))
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    # It logs a traceback for each line of noise from a server. What matters of that is logged by `toolbox`.
    logging.getLogger("mcp.client").setLevel(logging.CRITICAL)
    logging.getLogger("frontdesk").setLevel(logging.DEBUG if verbose else logging.INFO)
    # A line for each turn is noise in a terminal, and is what a log collector is for.
    logging.getLogger("frontdesk.graph.attempt").setLevel(
        logging.DEBUG if verbose or as_json else logging.INFO
    )
