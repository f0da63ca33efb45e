"""`frontdesk import` and `export`."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from frontdesk.options import Data, Verbose, open_folder

transfers = typer.Typer()


@transfers.command()
def export(
    kind: Literal["feedback", "customers", "tickets", "rooms", "bookings"],
    format: Literal["jsonl"] = "jsonl",
    output: Annotated[Path | None, typer.Option(help="A file to write, in place of standard output.")] = None,
    data: Data = None,
    verbose: Verbose = False,
) -> None:
    """Write one kind of record as JSON lines."""
    from frontdesk.commands.records import export_records

    export_records(open_folder(data, verbose), kind, output)
