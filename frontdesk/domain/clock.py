from collections.abc import Callable
from datetime import UTC, datetime

Clock = Callable[[], datetime]
"""Gives the present moment, with its zone. Every part that needs the time is handed one."""


def system_clock() -> datetime:
    return datetime.now(UTC)
