"""`frontdesk token`, `key` and `revoke`: commands that need the database and nothing more."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from typing import Annotated

import typer

from frontdesk.access import keys as credentials
from frontdesk.access.credentials import Credentials
from frontdesk.access.revocations import revoke_tokens
from frontdesk.cli.options import Data, Verbose, open_folder
from frontdesk.domain.caller import OWNER
from frontdesk.domain.clock import system_clock
from frontdesk.folder.data_folder import DataFolder
from frontdesk.mcp_servers.customers import fetch_customer
from frontdesk.mcp_servers.rooms.links import revoke_booking_link
from frontdesk.mcp_servers.work import Work

key_group, revoke_group = typer.Typer(), typer.Typer()

Customer = Annotated[int, typer.Option("--customer", metavar="ID", min=1, max=2**31 - 1)]


@contextmanager
def _owners_work(folder: DataFolder, *, write: bool) -> Iterator[Work]:
    business = folder.business()
    with folder.database() as database, database.transaction(write=write) as connection:
        yield Work(connection, OWNER, business, system_clock())


def token_command(
    customer_id: Customer,
    days: Annotated[float, typer.Option(min=0, max=3650, help="How long it lasts.")] = 30,
    data: Data = None,
    verbose: Verbose = False,
) -> None:
    folder = open_folder(data, verbose)
    business = folder.business()
    with folder.database() as database:
        with database.transaction() as connection:
            fetch_customer(Work(connection, OWNER, business, system_clock()), customer_id)
            secret = credentials.signing_secret(connection)
        signer = Credentials(database, system_clock, secret, folder.staff_key())
        print(signer.for_customer(customer_id, timedelta(days=days)).token)


@key_group.command("add")
def add_key(name: str, data: Data = None, verbose: Verbose = False) -> None:
    """Print a new staff key. Only its hash is kept."""
    with _owners_work(open_folder(data, verbose), write=True) as work:
        key = credentials.add_key(work.connection, name, work.now)
    print(key)


@key_group.command("revoke")
def revoke_key(name: str, data: Data = None, verbose: Verbose = False) -> None:
    """Revoke a key at once."""
    with _owners_work(open_folder(data, verbose), write=True) as work:
        credentials.revoke_key(work.connection, name, work.now)
    print(f'Revoked the key "{name}".')


@key_group.command("list")
def list_keys(data: Data = None, verbose: Verbose = False) -> None:
    """List the named keys."""
    with _owners_work(open_folder(data, verbose), write=False) as work:
        for key in credentials.list_keys(work.connection):
            revoked = f", revoked {work.written(key.revoked_at)}" if key.revoked_at else ""
            print(f"{key.name}: made {work.written(key.created_at)}{revoked}")


@revoke_group.command("tokens")
def revoke_customer_tokens(customer_id: Customer, data: Data = None, verbose: Verbose = False) -> None:
    """Sign a customer out everywhere."""
    with _owners_work(open_folder(data, verbose), write=True) as work:
        customer = fetch_customer(work, customer_id)
        revoke_tokens(work.connection, customer_id, work.now)
    print(f"Revoked every token of customer {customer_id}, {customer.name}.")


@revoke_group.command("link")
def revoke_link(reference: str, data: Data = None, verbose: Verbose = False) -> None:
    """Stop a booking's private link from working. The booking stays."""
    with _owners_work(open_folder(data, verbose), write=True) as work:
        booking = revoke_booking_link(work, reference)
    print(f"Revoked the link to {booking.booking_id}. The booking stays.")
