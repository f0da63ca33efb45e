"""`frontdesk import` and `export`."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from frontdesk.cli.options import Data, Verbose, open_folder

transfers = typer.Typer()

Several = list[str] | None


@transfers.command("import")
def import_(
    kind: Literal["feedback", "customers", "tickets", "rooms"],
    file: Annotated[Path, typer.Argument(help='CSV, TSV, XLSX or JSON lines; "-" for standard input.')],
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
    """Load a file: all of it or none, and no row twice."""
    from frontdesk.cli.transfer import import_file
    from frontdesk.domain.text import storable
    from frontdesk.transfer.interface import ImportOptions

    options = ImportOptions(
        dry_run=dry_run,
        map=map or [],
        fill=fill or [],
        replace=replace or [],
        dates=dates,
        scale=scale,
        add_locations=add_locations,
        sheet=sheet,
        header_line=header_line,
        encoding=encoding,
        separator=separator,
        file_name=storable(file.name),
    )
    import_file(open_folder(data, verbose), kind, file, options)


@transfers.command()
def export(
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
    """Write every record of one kind."""
    from frontdesk.cli.transfer import export_file

    export_file(open_folder(data, verbose), kind, format, output)
