"""`frontdesk import`, `undo-import` and `export`."""

import shlex
import shutil
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, Annotated, Literal

import typer

from frontdesk.cli.options import Data, Verbose, open_folder
from frontdesk.domain.clock import system_clock
from frontdesk.domain.errors import Invalid
from frontdesk.domain.text import storable
from frontdesk.folder.data_folder import DataFolder
from frontdesk.transfer.interface import (
    ExportKind,
    Format,
    ImportKind,
    ImportOptions,
    ImportReport,
    Progress,
    Remark,
    Stage,
)
from frontdesk.transfer.transfers import Files

_SUFFIXES: dict[str, Format] = {".csv": "csv", ".xlsx": "xlsx"}
_SEPARATORS = {",": "commas", ";": "semicolons", "\t": "tabs"}
_MOST_LEFT_OUT = 25
_LOG_SECONDS = 3


Several = list[str] | None


def import_command(
    kind: Literal["feedback", "customers", "tickets", "rooms"],
    file: Annotated[Path, typer.Argument(help='CSV, TSV, XLSX, JSON or vCard; "-" for standard input.')],
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Read and check the file, and store nothing.")
    ] = False,
    map: Annotated[
        Several,
        typer.Option(metavar="FIELD=COLUMN", help="By header, or as '#3'. FIELD= takes none. Repeatable."),
    ] = None,
    fill: Annotated[Several, typer.Option(metavar="FIELD=VALUE", help="For rows that give none.")] = None,
    replace: Annotated[
        Several, typer.Option(metavar="FIELD:WRITTEN=MEANT", help="What one of the file's values means.")
    ] = None,
    dates: Annotated[
        Literal["day-first", "month-first", "year-first"] | None, typer.Option(help="How to read 03/04/26.")
    ] = None,
    scale: Annotated[
        str | None, typer.Option(metavar="WORST-BEST", help="Of the ratings: 1-10, 5-1.")
    ] = None,
    add_locations: Annotated[
        bool, typer.Option("--add-locations", help="Add the file's unknown locations to the business.")
    ] = False,
    repeats: Annotated[
        Literal["same", "new"] | None, typer.Option(help="What undated rows that equal stored ones are.")
    ] = None,
    sheet: Annotated[str | None, typer.Option(help="Of a workbook; '*' for all that are alike.")] = None,
    header_line: Annotated[
        int | None, typer.Option(min=0, max=100_000, help="0 if there is no header.")
    ] = None,
    encoding: Annotated[str | None, typer.Option(help="Such as gbk. [default: found]")] = None,
    separator: Annotated[
        str | None, typer.Option(help='A character, "tab" or "none". [default: found]')
    ] = None,
    data: Data = None,
    verbose: Verbose = False,
) -> None:
    """\b
    Fields, which are found by their usual names in English and Chinese:
      feedback   feedback or rating; customer_name, created_at, location, contact,
                 reply, status, sentiment, topics, feedback_id, customer_id
      customers  name; email, phone, account_status, external_id, created_at,
                 customer_id
      tickets    issue_description; customer_id, customer_name, email, contact,
                 priority_level, status, assignee, location, comments, created_at,
                 ticket_id
      rooms      name, seats; room_id, location, price_per_hour, features, names

    Text may be UTF-8, UTF-16, GBK, Big5 or Windows-1252. Save .xls, .ods and very large workbooks as CSV.

    Dates may be ISO, 14/03/26, in words, Excel's serial numbers or Unix time. With no zone they are the
    business's, and with no date, today. Ratings such as 8/10, 80%, 四星 or "Very satisfied" become stars out
    of five.

    A row is known by its content and its id, so a file that has grown adds only its new rows. A customer is
    also known by external_id, or by name with e-mail address or phone number. A record keeps its file's id
    unless that has been used here, and a ticket follows its customer to a new id.
    """
    options = ImportOptions(
        dry_run=dry_run,
        map=map or [],
        fill=fill or [],
        replace=replace or [],
        dates=dates,
        scale=scale,
        add_locations=add_locations,
        repeats=repeats,
        sheet=sheet,
        header_line=header_line,
        encoding=encoding,
        separator=separator,
        file_name=storable(file.name),
    )
    import_file(open_folder(data, verbose), kind, file, options)


def undo_command(
    number: Annotated[
        int | None, typer.Argument(min=1, max=2**31 - 1, help="Without it, imports are listed.")
    ] = None,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Say what would go, and remove nothing.")
    ] = False,
    data: Data = None,
    verbose: Verbose = False,
) -> None:
    """What has been changed or used since stays, and is listed. A customer who has a ticket stays, so undo
    tickets before their customers. To correct an import, undo it and import the file again.
    """
    undo_import(open_folder(data, verbose), number, dry_run=dry_run)


def export_command(
    kind: Literal["feedback", "customers", "tickets", "rooms", "bookings"],
    format: Annotated[
        Literal["csv", "xlsx", "jsonl"] | None, typer.Option(help="[default: as --output ends, or jsonl]")
    ] = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="A file to write, in place of standard output.")
    ] = None,
    data: Data = None,
    verbose: Verbose = False,
) -> None:
    """All but bookings import back unchanged. Conversations and follow-ups are left out: `backup` copies
    everything. Times are in the business's zone.

    A CSV cell that starts with =, +, - or @ gets an apostrophe, which import takes off. XLSX keeps the zeros
    that Excel drops from a CSV's phone numbers.
    """
    export_file(open_folder(data, verbose), kind, format, output)


def import_file(folder: DataFolder, kind: ImportKind, path: Path, options: ImportOptions) -> None:
    business = folder.business()
    with _opened(path) as file, folder.database() as database, _showing_progress() as progress:
        report = Files(folder, database, business, system_clock).load(kind, file, options, progress)
    name = options.file_name
    for line in _reading(name, report):
        print(line)
    for note in report.notes:
        print(f"Note: {_worded(note)}")
    sys.stdout.flush()
    for problem in report.problems:
        where = [
            name,
            *[f'sheet "{problem.sheet}"'] * bool(problem.sheet),
            *[f"line {problem.line}"] * bool(problem.line),
        ]
        print(f"{', '.join(where)}: {_worded(problem)}", file=sys.stderr)
    if count := report.problem_count:
        shown = f" (the first {len(report.problems)} are above)" if count > len(report.problems) else ""
        raise Invalid(f"Nothing was imported, because of {count:,} problem{'s' * (count > 1)}{shown}.")
    known = f"; {report.known:,} already here, and left as they are" if report.known else ""
    added = f"{report.added:,} of {report.rows:,} row{'s' * (report.rows != 1)} to {kind}{known}"
    print(f"Dry run: would add {added}. Nothing was changed." if options.dry_run else f"Added {added}.")
    if report.import_id:
        print(f"To take it back: frontdesk undo-import {report.import_id}")


def undo_import(folder: DataFolder, number: int | None, *, dry_run: bool) -> None:
    business = folder.business()
    with folder.database() as database:
        files = Files(folder, database, business, system_clock)
        if number is None:
            lines = [
                f"{each.import_id:>4}  {each.created_at}  {each.added:,} {each.kind}  {each.file_name}"
                for each in files.imports(None)
            ]
            print("\n".join(lines) or "There is no import to undo.")
            return
        undone = files.undo(number, dry_run=dry_run)
    for kept in undone.kept:
        print(f'{kept.id} "{kept.label}" stays, because it was {kept.reason} since.')
    removed = f"{undone.removed:,} row{'s' * (undone.removed != 1)} from {undone.kind}"
    removed += f", and {'keep' if dry_run else 'kept'} {undone.kept_count:,}" if undone.kept_count else ""
    print(f"Dry run: would remove {removed}. Nothing was changed." if dry_run else f"Removed {removed}.")


def export_file(folder: DataFolder, kind: ExportKind, format: Format | None, output: Path | None) -> None:
    format = format or _SUFFIXES.get(output.suffix.lower() if output else "", "jsonl")
    if format == "xlsx" and not output and sys.stdout.isatty():
        raise Invalid(f"A workbook cannot be shown in a terminal. Add --output {kind}.xlsx.")
    business = folder.business()
    # An export that fails must not leave half a file in place of last week's.
    with folder.database() as database, TemporaryFile() as draft:
        Files(folder, database, business, system_clock).export(kind, format, draft)
        draft.seek(0)
        if output:
            with output.open("wb") as file:
                shutil.copyfileobj(draft, file)
        else:
            shutil.copyfileobj(draft, sys.stdout.buffer)
            sys.stdout.flush()


@contextmanager
def _opened(path: Path) -> Iterator[IO[bytes]]:
    with open(sys.stdin.fileno(), "rb", closefd=False) if str(path) == "-" else path.open("rb") as file:
        if file.seekable():
            yield file
        else:
            with TemporaryFile() as copy:
                shutil.copyfileobj(file, copy)
                yield copy


@contextmanager
def _showing_progress() -> Iterator[Progress]:
    """A bar on a terminal. A log or a pipe gets a line at each step of a long file, and every few seconds."""
    if sys.stderr.isatty():
        from rich.console import Console
        from rich.progress import MofNCompleteColumn
        from rich.progress import Progress as Bars

        with Bars(
            *Bars.get_default_columns(), MofNCompleteColumn(), console=Console(stderr=True), transient=True
        ) as bars:
            tasks = {}

            def draw(stage: Stage, done: int, total: int | None) -> None:
                if stage not in tasks:
                    for finished in bars.task_ids:
                        bars.remove_task(finished)
                    tasks[stage] = bars.add_task(stage.capitalize(), total=total)
                bars.update(tasks[stage], completed=done)

            yield draw
        return
    told: dict[Stage, float] = {}

    def log(stage: Stage, done: int, total: int | None) -> None:
        if done >= 500 and (stage not in told or time.monotonic() > told[stage] + _LOG_SECONDS):
            told[stage] = time.monotonic()
            print(f"{stage.capitalize()}: {done:,}{f' of {total:,}' if total else ''} rows", file=sys.stderr)

    yield log


def _reading(name: str, report: ImportReport) -> Iterator[str]:
    if not report.columns:
        return
    how = [
        report.format.upper(),
        report.encoding,
        report.separator and _SEPARATORS.get(report.separator, f'separated by "{report.separator}"'),
        report.sheet and f'sheet "{report.sheet}"',
        report.header_line and f"header on line {report.header_line}",
        report.header_line == 0 and "no header",
    ]
    yield f"{name}: {', '.join(str(each) for each in how if each)}"
    for column in report.columns:
        if column.field:
            yield f'  {column.field:<18} ← #{column.number} "{column.header}"'
    if left := [each for each in report.columns if not each.field]:
        names = [f'#{each.number} "{each.header[:40] or each.example}"' for each in left[:_MOST_LEFT_OUT]]
        more = f", and {len(left) - len(names)} more" if len(left) > len(names) else ""
        yield f"  Left out: {', '.join(names)}{more}"
    yield "  To change this: --map FIELD=COLUMN"


def _worded(remark: Remark) -> str:
    lines = [f"{remark.text} {remark.advice or ''}".strip()]
    flags = [
        "--add-locations" if each.option == "add_locations" else f"--{each.option} {shlex.quote(each.value)}"
        for each in remark.choices
    ]
    width = max(map(len, flags), default=0)
    lines += [f"    {flag:<{width}}  {each.label}" for flag, each in zip(flags, remark.choices, strict=True)]
    return "\n".join(lines)
