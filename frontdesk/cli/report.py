"""`frontdesk report`: runs the daily analysis or the weekly report now."""

import sys
from datetime import date
from pathlib import Path
from typing import Annotated, Literal

import typer

from frontdesk.cli.options import Data, Verbose, open_folder, run
from frontdesk.database.presence import new_process_id, present
from frontdesk.domain.caller import OWNER
from frontdesk.domain.clock import Clock, system_clock
from frontdesk.domain.errors import FrontdeskError, Invalid, SetupError
from frontdesk.folder.data_folder import DataFolder
from frontdesk.service.assembly import engine_of, open_services
from frontdesk.service.readers import Readers
from frontdesk.workflows.runs import report_of
from frontdesk.workflows.schedule import DAILY_ANALYSIS, WEEKLY_REPORT

_FORMATS = {".html": "html", ".htm": "html", ".md": "markdown", ".markdown": "markdown", ".txt": "markdown"}


def command(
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

    workflow = DAILY_ANALYSIS if period == "daily" else WEEKLY_REPORT
    run(report(open_folder(data, verbose), system_clock, workflow, day, output or []))


async def report(
    folder: DataFolder,
    clock: Clock,
    workflow: str,
    day: str | None,
    outputs: list[Path],
    readers: Readers | None = None,
) -> None:
    last_day = _day(day) if day else None
    for file in outputs:
        if file.suffix.lower() not in _FORMATS:
            raise Invalid(f"{file} must end in .html or .md, which says what to write.")
        if not file.parent.is_dir():
            raise Invalid(f"There is no folder {file.parent}. Make it, or choose another --output.")
    process_id = new_process_id()
    async with open_services(folder, clock, readers) as (services, _, _):
        engine = engine_of(folder, services, process_id)
        async with present(services.database, process_id, lambda notice: None), engine.on_request():
            run = await engine.run_by_hand(workflow, OWNER, last_day)
            if run.status != "done":
                raise FrontdeskError(f"The report was not made. {run.problem or 'It is still running.'}")
            made = await report_of(services, workflow, date.fromisoformat(run.subject), run.id)
            for file in outputs:
                _write(file, getattr(made, _FORMATS[file.suffix.lower()]))
            # There may be no service running to send its alert.
            await engine.catch_up()
    # Last, so that a reader who stops early, as `head` does, costs neither the files nor the alert.
    print(made.markdown, flush=True)


def _day(written: str) -> date:
    try:
        return date.fromisoformat(written)
    except ValueError:
        raise Invalid(f'--day cannot be "{written}": write it as 2027-01-31.') from None


def _write(file: Path, text: str) -> None:
    try:
        file.write_text(text, encoding="utf-8")
    except OSError as error:
        raise SetupError(f"{file} cannot be written: {error.strerror}. Choose another --output.") from None
    print(f"Wrote {file}.", file=sys.stderr)
