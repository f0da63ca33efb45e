"""What metrics and telemetry are told of each attempt at a turn."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime

from frontdesk.checkpoints.records import TurnResult
from frontdesk.domain.spans import Recording


@dataclass(frozen=True)
class Observed:
    record: Recording
    message: str | None
    started_at: datetime
    waited: float
    """Seconds in the queue."""
    seconds: float
    result: TurnResult | None
    error: str | None
    """Why the attempt has no result."""


Observer = Callable[[Observed], None]
