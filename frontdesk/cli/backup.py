"""`frontdesk backup`, `restore` and `move`."""

from pathlib import Path
from typing import Annotated

import typer

from frontdesk.cli.options import Data, Verbose, open_folder
from frontdesk.domain.clock import system_clock
from frontdesk.domain.errors import Invalid
from frontdesk.folder.backup import backup
from frontdesk.folder.move import move
from frontdesk.folder.restore import restore


def backup_command(
    file: Annotated[Path | None, typer.Argument(help="A file or a folder. [default: a dated name]")] = None,
    output: Annotated[Path | None, typer.Option(metavar="FILE", help="The same as FILE.")] = None,
    data: Data = None,
    verbose: Verbose = False,
) -> None:

    if file and output and file != output:
        raise Invalid(f"Both {file} and {output} are named. Give one file.")
    print(backup(open_folder(data, verbose), file or output, system_clock()))


def restore_command(
    file: Path,
    replace: Annotated[bool, typer.Option("--replace", help="Overwrite the data that is there.")] = False,
    data: Data = None,
    verbose: Verbose = False,
) -> None:

    print(restore(open_folder(data, verbose), file, replace=replace))


def move_command(
    to: Annotated[
        str | None, typer.Option(metavar="URL", help="An empty database. [default: FRONTDESK_DATABASE_URL]")
    ] = None,
    data: Data = None,
    verbose: Verbose = False,
) -> None:

    print(move(open_folder(data, verbose), to))
