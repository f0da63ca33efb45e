import asyncio
import json

import pytest

from frontdesk.cli.person import erase_person
from frontdesk.database.tables.customers import customers
from frontdesk.domain.errors import Missing
from tests.desk import MONDAY_MORNING as NOW
from tests.holdings import connected, places_with, sample_at


async def test_commands_run_beside_a_service(desk, shell):
    bob = desk.customer(2)
    await bob.say("Book a room tomorrow from 9 to 10")
    paused = await desk.say("Book a room tomorrow from 11 to 12")

    file = (await asyncio.to_thread(shell.output, "backup")).strip()
    assert (shell.folder / file).is_file()
    assert "Stop it" in await asyncio.to_thread(shell.error, "restore", file, "--replace")
    held = await asyncio.to_thread(shell.output, "person", "export", "--contact", "202 555 0102")
    assert [thread["id"] for thread in json.loads(held)["threads"]] == [bob.thread_id]
    assert "tickets: 2" in await asyncio.to_thread(shell.output, "person", "erase", "--customer", 2)
    assert "FAIL" not in await asyncio.to_thread(shell.output, "doctor")

    assert (await bob.request("GET", "/threads")).status_code == 401
    await desk.approve(paused)
    assert await desk.bookings() == ["room-1 01-05 11:00-12:00"]
    assert places_with(desk.folder, "Martinez") == set()


async def test_a_customer_with_the_largest_id_can_be_erased(tmp_path, database_url, capsys):
    folder, largest = sample_at(tmp_path, database_url), 2**31 - 1
    row = {"name": "Zed", "account_status": "active", "created_at": NOW, "updated_at": NOW}
    with connected(folder) as connection:
        connection.execute(customers.insert(), {**row, "id": largest})
    await erase_person(folder, f"customer:{largest}")
    assert "customers: 1" in capsys.readouterr().out
    with pytest.raises(Missing):
        await erase_person(folder, f"customer:{largest + 1}")
