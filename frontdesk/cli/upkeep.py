"""The commands that look after the data: check it, copy it, move it, and forget a person."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from frontdesk.cli.event_loop import run
from frontdesk.cli.options import Data, Verbose, open_folder
from frontdesk.domain.clock import system_clock
from frontdesk.domain.errors import Invalid

upkeep = typer.Typer()
person = typer.Typer(no_args_is_help=True, help="Export or erase all that is held on one person.")
upkeep.add_typer(person, name="person")

Customer = Annotated[int | None, typer.Option(metavar="ID", min=1)]
Visitor = Annotated[str | None, typer.Option(metavar="ID", help="A thread's owner, or the thread's id.")]
Contact = Annotated[str | None, typer.Option(metavar="EMAIL_OR_PHONE", help="Whoever has or gave it.")]


@upkeep.command()
def doctor(data: Data = None, verbose: Verbose = False) -> None:
    """Check the set-up. Changes nothing."""
    from frontdesk.cli.doctor import doctor

    run(doctor(lambda: open_folder(data, verbose)))


@upkeep.command()
def backup(
    file: Annotated[Path | None, typer.Argument(help="A file or a folder. [default: a dated name]")] = None,
    output: Annotated[Path | None, typer.Option(metavar="FILE", help="The same as FILE.")] = None,
    data: Data = None,
    verbose: Verbose = False,
) -> None:
    """Copy the database and the data folder to one file, even while serving."""
    from frontdesk.folder.backup import backup

    if file and output and file != output:
        raise Invalid(f"Both {file} and {output} are named. Give one file.")
    print(backup(open_folder(data, verbose), file or output, system_clock()))


@upkeep.command()
def restore(
    file: Path,
    replace: Annotated[bool, typer.Option("--replace", help="Overwrite the data that is there.")] = False,
    data: Data = None,
    verbose: Verbose = False,
) -> None:
    """Fill an empty data folder and database from a backup."""
    from frontdesk.cli.restore import restore

    print(restore(open_folder(data, verbose), file, replace=replace))


@upkeep.command()
def move(
    to: Annotated[
        str | None, typer.Option(metavar="URL", help="An empty database. [default: FRONTDESK_DATABASE_URL]")
    ] = None,
    data: Data = None,
    verbose: Verbose = False,
) -> None:
    """Move the business from SQLite to PostgreSQL."""
    from frontdesk.cli.move import move

    print(move(open_folder(data, verbose), to))


@person.command()
def export(
    customer: Customer = None,
    visitor: Visitor = None,
    contact: Contact = None,
    output: Annotated[Path | None, typer.Option(help="A file to write, in place of standard output.")] = None,
    data: Data = None,
    verbose: Verbose = False,
) -> None:
    """Write all that is held on the person, as JSON."""
    from frontdesk.cli.person import export_person, named

    run(export_person(open_folder(data, verbose), named(customer, visitor, contact), output))


@person.command()
def erase(
    customer: Customer = None,
    visitor: Visitor = None,
    contact: Contact = None,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Do not ask first, even at a terminal.")] = False,
    data: Data = None,
    verbose: Verbose = False,
) -> None:
    """Erase all that is held on the person, bookings included."""
    from frontdesk.cli.person import erase_person, named

    who = named(customer, visitor, contact)
    if not yes and sys.stdin.isatty():
        typer.confirm(f"Erase {who}, for good?", abort=True)
    run(erase_person(open_folder(data, verbose), who))
