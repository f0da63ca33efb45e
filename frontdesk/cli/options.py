"""What the commands share: their options, the data folder that those name, and the event loop."""

import asyncio
import sys
from collections.abc import Coroutine
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

if TYPE_CHECKING:
    from frontdesk.folder.data_folder import DataFolder

Data = Annotated[
    Path | None,
    typer.Option("--data", metavar="DIR", help="The data folder. [default: FRONTDESK_DATA, or ./data]"),
]
Verbose = Annotated[bool, typer.Option("--verbose", "-v", help="Log each step and tool call.")]

Port = Annotated[int, typer.Option(min=0, max=65_535)]

before_command = {"verbose": False}


def open_folder(data: Path | None, verbose: bool) -> "DataFolder":
    from frontdesk.folder.data_folder import DataFolder
    from frontdesk.logs import start_logging
    from frontdesk.settings import load_settings

    settings = load_settings(data)
    start_logging(
        settings.secrets, verbose=verbose or before_command["verbose"], as_json=settings.log_format == "json"
    )
    return DataFolder(settings)


def run(command: Coroutine[Any, Any, None]) -> None:
    if sys.platform == "win32":
        # PostgreSQL's driver cannot use the loop that Windows has by default.
        new_loop = asyncio.SelectorEventLoop
    else:
        from uvloop import new_event_loop as new_loop
    with asyncio.Runner(loop_factory=new_loop) as runner:
        runner.run(command)
