"""Runs a command on the event loop that suits this system."""

import asyncio
import sys
from collections.abc import Coroutine
from typing import Any


def run(command: Coroutine[Any, Any, None]) -> None:
    if sys.platform == "win32":
        # PostgreSQL's driver cannot use the loop that Windows has by default.
        new_loop = asyncio.SelectorEventLoop
    else:
        from uvloop import new_event_loop as new_loop
    with asyncio.Runner(loop_factory=new_loop) as runner:
        runner.run(command)
