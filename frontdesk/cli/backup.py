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
    """The ZIP is not encrypted, and holds the staff key and the signing secrets. It follows symbolic links,
    and leaves out hidden files, such as .env, and earlier backups. It needs room for an uncompressed copy of
    the database beside it.
    """
    if file and output and file != output:
        raise Invalid(f"Both {file} and {output} are named. Give one file.")
    print(backup(open_folder(data, verbose), file or output, system_clock()))


def restore_command(
    file: Path,
    replace: Annotated[bool, typer.Option("--replace", help="Overwrite the data that is there.")] = False,
    data: Data = None,
    verbose: Verbose = False,
) -> None:
    """It fills SQLite, or the database at FRONTDESK_DATABASE_URL, and checks the whole archive first.

    --replace keeps the erasures and revocations of the database that it replaces, and removes any docs/,
    mcp.json, mcp.lock or staff.key that the backup lacks. Tokens of customers added since the backup stop
    working. Without --replace their ids may be given out again, so have your site name them by external_id.
    """
    print(restore(open_folder(data, verbose), file, replace=replace))


def move_command(
    to: Annotated[
        str | None, typer.Option(metavar="URL", help="An empty database. [default: FRONTDESK_DATABASE_URL]")
    ] = None,
    data: Data = None,
    verbose: Verbose = False,
) -> None:
    """Stop the service first. The SQLite file becomes frontdesk.db.old, and a start without the URL is then
    refused. If a move is cut off, run it again; or, to stay on SQLite, delete frontdesk.db.moved and drop the
    new database.
    """
    print(move(open_folder(data, verbose), to))
