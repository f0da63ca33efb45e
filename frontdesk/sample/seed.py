"""Fills an empty data folder with the sample business."""

import random
import shutil
import tomllib
from datetime import datetime, time, timedelta
from pathlib import Path
from typing import Any

import sqlalchemy as sa

from frontdesk.database.engine import lock
from frontdesk.database.tables.access import properties
from frontdesk.database.tables.conversations import threads
from frontdesk.database.tables.customers import customers, tickets
from frontdesk.database.tables.feedback import feedback, feedback_topics
from frontdesk.database.tables.rooms import rooms
from frontdesk.domain.business import Business
from frontdesk.domain.errors import SetupError
from frontdesk.folder.data_folder import DataFolder
from frontdesk.settings import Settings

_HERE = Path(__file__).parent
DOCS = _HERE / "docs"
_DAYS = 8 * 7
_FILLED = properties.c.name == "sample"


def fill_with_sample(folder: DataFolder, now: datetime) -> bool:
    """False if the folder holds a business of its own, which is left as it is."""
    if folder.business_file.exists() and not folder.business().sample:
        return False
    folder.create()
    with folder.database() as database, database.transaction() as connection:
        lock(connection, "sample")
        filled = connection.scalar(sa.select(sa.exists().where(_FILLED)))
        if not filled and _has_data(connection):
            if folder.business_file.exists():
                return False
            raise SetupError(f"The database at {database.place} holds a business, so --demo will not use it.")
        folder.write_business(_HERE / "frontdesk.toml")
        if not filled:
            records = tomllib.loads((_HERE / "records.toml").read_text(encoding="utf-8"))
            if not folder.docs.exists():
                shutil.copytree(DOCS, folder.docs, copy_function=shutil.copyfile)
            _add_accounts(connection, records, now)
            _add_feedback(connection, records, folder.business(), now)
            connection.execute(properties.insert(), {"name": "sample", "value": "filled"})
    return True


def throw_away_sample(settings: Settings, scratch: Path, now: datetime) -> DataFolder:
    """It never uses the database that the settings name, and alerts nobody."""
    unset = dict.fromkeys(["database_url", "alert_urls", "mail_url"])
    folder = DataFolder(settings.model_copy(update={"data": scratch, **unset}))
    fill_with_sample(folder, now)
    return folder


def _has_data(connection: sa.Connection) -> bool:
    kept = (customers, feedback, tickets, rooms, threads)
    return any(connection.scalar(sa.select(sa.exists().select_from(table))) for table in kept)


def _add_accounts(connection: sa.Connection, records: dict[str, Any], now: datetime) -> None:
    for number, (name, email, status) in enumerate(records["customers"], 1):
        joined = now - timedelta(days=400 - 30 * number)
        details = {
            "name": name,
            "email": email,
            "phone": f"+1-202-555-01{number:02}",
            "account_status": status,
        }
        row = {**details, "external_id": f"web-{1000 + number}", "created_at": joined, "updated_at": joined}
        connection.execute(customers.insert(), row)
    for customer_id, days_ago, status, priority, description in records["tickets"]:
        row = {"issue_description": description, "priority_level": priority, "status": status}
        made = {"made_by": f"customer:{customer_id}", "created_at": now - timedelta(days=days_ago)}
        connection.execute(tickets.insert(), {**row, **made, "customer_id": customer_id})


def _add_feedback(
    connection: sa.Connection, records: dict[str, Any], business: Business, now: datetime
) -> None:
    chance, today = random.Random(7), business.local(now).date()
    first, last = business.locations[0].id, business.locations[-1].id
    entries, opinions = [], []
    for days_ago in range(_DAYS, 0, -1):
        # Waiting grows worse in the last weeks, so that an analysis has something to find.
        slow = 4 if days_ago <= 7 else 2.5 if days_ago <= 21 else 0.3
        weights = [slow if each[1].get("waiting") == "negative" else 1 for each in records["feedback"]]
        said = chance.choices(records["feedback"], weights, k=chance.randint(3, 6))
        said += [[rating, {}, words] for day, rating, words in records["unlisted"] if day == days_ago]
        hours = sorted(chance.sample(range(8, 21), len(said)))
        for hour, (rating, topics, words) in zip(hours, said, strict=True):
            day = today - timedelta(days=days_ago)
            entry = {
                "customer_name": chance.choice(records["names"]),
                "feedback": words,
                "rating": rating,
                "sentiment": "positive" if rating > 3 else "negative" if rating < 3 else "neutral",
                "location": first if "rooms" in topics else chance.choice([first, last]) if topics else last,
                "status": "received",
                "made_by": f"visitor:sample {days_ago}.{hour}",
                "created_at": datetime.combine(day, time(hour), business.timezone),
            }
            entries.append(entry)
            opinions.append(topics)
    connection.execute(feedback.insert(), entries)
    numbers = connection.scalars(sa.select(feedback.c.id).order_by(feedback.c.id)).all()
    rows = [
        {"feedback_id": number, "topic": name, "sentiment": how}
        for number, topics in zip(numbers, opinions, strict=True)
        for name, how in topics.items()
    ]
    connection.execute(feedback_topics.insert(), rows)
