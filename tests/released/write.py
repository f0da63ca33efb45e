"""Writes this release's folder. Run it once for each release: python -m tests.released.write"""

import asyncio
import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from frontdesk.folder.data_folder import DataFolder
from frontdesk.settings import Settings
from frontdesk.version import VERSION
from tests.desk import STAFF_KEY, Clock, Desk, Person, answer, running

BUSINESS = """name = "An invented reading room"
timezone = "UTC"

[[rooms]]
id = "study"
name = "The Study"
seats = 4

[bookings]
require_contact = false
"""
OPENERS = {
    "booking": "Book a room tomorrow from 9 to 10",
    "asked": "我想订后天的会议室",
    "complaint": "The soup was cold and the service was slow, 1 star",
    "customer": "My new e-mail is new@example.org",
}


async def converse(folder):
    """Returns each person's token and thread."""
    async with running(Desk(folder, Clock(), None)) as desk:
        token = answer(await desk.staff.post("/customer-tokens", external_id="1", name="A customer"))["token"]
        people = {}
        for name, message in OPENERS.items():
            credential = token if name == "customer" else None
            people[name] = credential, (await Person(desk, credential).say(message))["thread_id"]
        await desk.service.workflows.catch_up()
    return people


if __name__ == "__main__":
    (target := Path(__file__).parent / VERSION).mkdir()
    with TemporaryDirectory() as scratch:
        folder = DataFolder(Settings(data=scratch, staff_key=STAFF_KEY, database_url=None))
        folder.business_file.write_text(BUSINESS, encoding="utf-8")
        (target / "people.json").write_text(json.dumps(asyncio.run(converse(folder)), indent=2) + "\n")
        shutil.copy(folder.business_file, target)
        with closing(sqlite3.connect(folder.database_file)) as database:
            # Most pages are nearly empty, so smaller ones keep the file small.
            database.executescript(
                "PRAGMA journal_mode = DELETE; PRAGMA page_size = 1024; VACUUM; PRAGMA journal_mode = WAL"
            )
        shutil.copy(folder.database_file, target)
