"""`frontdesk person export` and `erase`."""

import os
import sys
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from frontdesk.cli.options import Data, Verbose, open_folder, run
from frontdesk.domain.clock import system_clock
from frontdesk.domain.errors import Invalid
from frontdesk.folder.copies import erase_from_copies
from frontdesk.folder.data_folder import DataFolder
from frontdesk.privacy.interface import Erasure
from frontdesk.privacy.people import People

group = typer.Typer()

Customer = Annotated[int | None, typer.Option(metavar="ID", min=1)]
Visitor = Annotated[str | None, typer.Option(metavar="ID", help="A thread's owner, or the thread's id.")]
Contact = Annotated[str | None, typer.Option(metavar="EMAIL_OR_PHONE", help="Whose own it is.")]
Record = Annotated[str | None, typer.Option(metavar="KIND:ID", help="The guest on it, as booking:BK-7QF2MX.")]


@group.command()
def export(
    customer: Customer = None,
    visitor: Visitor = None,
    contact: Contact = None,
    record: Record = None,
    output: Annotated[Path | None, typer.Option(help="A file to write, in place of standard output.")] = None,
    data: Data = None,
    verbose: Verbose = False,
) -> None:
    """Write all that is held on the person, as JSON."""

    run(export_person(open_folder(data, verbose), named(customer, visitor, contact, record), output))


@group.command()
def erase(
    customer: Customer = None,
    visitor: Visitor = None,
    contact: Contact = None,
    record: Record = None,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Do not ask first, even at a terminal.")] = False,
    data: Data = None,
    verbose: Verbose = False,
) -> None:
    """Erase all that is held on the person, bookings included."""

    who = named(customer, visitor, contact, record)
    if not yes and sys.stdin.isatty():
        typer.confirm(f"Erase {who}, for good?", abort=True)
    run(erase_person(open_folder(data, verbose), who))


def named(customer: int | None, visitor: str | None, contact: str | None, record: str | None) -> str:
    options = {"customer": customer, "visitor": visitor, "contact": contact}
    given = [f"{kind}:{str(value).removeprefix(f'{kind}:')}" for kind, value in options.items() if value]
    given += [record] if record else []
    if len(given) != 1:
        raise Invalid("Name the person with one of --customer, --visitor, --contact and --record.")
    return given[0]


async def export_person(folder: DataFolder, person: str, output: Path | None) -> None:
    business = folder.business()
    with folder.database() as database:
        held = await People(database, business, system_clock).export(person)
    _write(held.model_dump_json(indent=2) + "\n", output)


async def erase_person(folder: DataFolder, person: str) -> None:
    business = folder.business()
    with folder.database() as database:
        people = People(database, business, system_clock, partial(erase_from_copies, folder))
        print(_told(person, await people.erase(person)))


def _write(text: str, output: Path | None) -> None:
    if output is None:
        sys.stdout.write(text)
        return
    with open(output, "w", encoding="utf-8", opener=lambda path, flags: os.open(path, flags, 0o600)) as file:
        file.write(text)


def _told(person: str, erased: Erasure) -> str:
    counts = erased.records | {
        "threads": erased.threads,
        "other threads, from which they were removed": erased.staff_threads + erased.other_threads,
    }
    lines = [f"Erased {', '.join(erased.people) or person}.", *_listed(counts)]
    if erased.same_contact:
        lines.append(f"Kept, though they gave the same contact details: {', '.join(erased.same_contact)}.")
    if erased.same_name:
        lines += ["Kept, since only the name is the same:", *_listed(erased.same_name)]
    if not erased.scrubbed:
        lines.append(
            "The disk is full, or a backup is running or unreadable, so old bytes stay in the data folder "
            "until the next erasure."
        )
    return "\n".join(lines)


def _listed(counts: dict[str, int]) -> list[str]:
    return [f"  {name.replace('_', ' ')}: {count}" for name, count in counts.items()]
