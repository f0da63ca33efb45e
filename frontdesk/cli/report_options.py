"""`frontdesk report`."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from frontdesk.cli.event_loop import run
from frontdesk.cli.options import Data, Verbose, open_folder
from frontdesk.domain.clock import system_clock

workflows = typer.Typer()


@workflows.command()
def report(
    period: Literal["daily", "weekly"],
    day: Annotated[
        str | None, typer.Option(metavar="YYYY-MM-DD", help="The last day to cover. [default: yesterday]")
    ] = None,
    output: Annotated[
        list[Path] | None,
        typer.Option(
            "--output", "-o", metavar="FILE", help="Also write it to a .html or .md file. Repeatable."
        ),
    ] = None,
    data: Data = None,
    verbose: Verbose = False,
) -> None:
    """Run the daily analysis or the weekly report now, and print it."""
    from frontdesk.cli.report import report
    from frontdesk.workflows.schedule import DAILY_ANALYSIS, WEEKLY_REPORT

    workflow = DAILY_ANALYSIS if period == "daily" else WEEKLY_REPORT
    run(report(open_folder(data, verbose), system_clock, workflow, day, output or []))
