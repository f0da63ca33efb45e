"""The options that every command takes, and the data folder that they name."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from frontdesk.folder.data_folder import DataFolder

Data = Annotated[
    Path | None,
    typer.Option("--data", metavar="DIR", help="The data folder. [default: FRONTDESK_DATA, or ./data]"),
]
Verbose = Annotated[bool, typer.Option("--verbose", "-v", help="Log each step and tool call.")]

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
