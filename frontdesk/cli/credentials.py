"""`frontdesk token` and `key`: commands that need the database and nothing more."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta

from frontdesk.access import keys as credentials
from frontdesk.access.credentials import Credentials
from frontdesk.domain.caller import OWNER
from frontdesk.domain.clock import system_clock
from frontdesk.folder.data_folder import DataFolder
from frontdesk.mcp_servers.customers import fetch_customer
from frontdesk.mcp_servers.work import Work


@contextmanager
def _owners_work(folder: DataFolder, *, write: bool) -> Iterator[Work]:
    business = folder.business()
    with folder.database() as database, database.transaction(write=write) as connection:
        yield Work(connection, OWNER, business, system_clock())


def print_token(folder: DataFolder, customer_id: int, days: float) -> None:
    business = folder.business()
    with folder.database() as database:
        with database.transaction() as connection:
            fetch_customer(Work(connection, OWNER, business, system_clock()), customer_id)
            secret = credentials.signing_secret(connection)
        signer = Credentials(database, system_clock, secret, folder.staff_key())
        print(signer.for_customer(customer_id, timedelta(days=days)).token)


def add_key(folder: DataFolder, name: str) -> None:
    with _owners_work(folder, write=True) as work:
        key = credentials.add_key(work.connection, name, work.now)
    print(key)


def revoke_key(folder: DataFolder, name: str) -> None:
    with _owners_work(folder, write=True) as work:
        credentials.revoke_key(work.connection, name, work.now)
    print(f'Revoked the key "{name}".')


def list_keys(folder: DataFolder) -> None:
    with _owners_work(folder, write=False) as work:
        for key in credentials.list_keys(work.connection):
            revoked = f", revoked {work.written(key.revoked_at)}" if key.revoked_at else ""
            print(f"{key.name}: made {work.written(key.created_at)}{revoked}")
