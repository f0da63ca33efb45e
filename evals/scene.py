"""A business that is prepared once, so that each conversation can have a desk on a fresh copy of it."""

import asyncio
import os
import shutil
import sys
import tomllib
from collections.abc import AsyncIterator, Sequence
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass, field, replace
from datetime import UTC, date, datetime, time, timedelta
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, get_args
from zoneinfo import ZoneInfo

import sqlalchemy as sa
from pydantic import BaseModel, ConfigDict, NaiveDatetime, ValidationError

from evals.script import Conversation, Label, mistake
from evals.writes import Record, kind_of
from frontdesk.database.tables import metadata
from frontdesk.domain.business import Business, Workflows
from frontdesk.domain.caller import ANONYMOUS, OWNER, Caller
from frontdesk.domain.errors import SetupError
from frontdesk.folder.data_folder import DataFolder
from frontdesk.folder.mcp_file import read_entries
from frontdesk.graph.desk import Desk
from frontdesk.graph.observing import Observer
from frontdesk.mcp_servers.rooms import set_rooms
from frontdesk.mcp_servers.rooms.store import new_reference
from frontdesk.mcp_servers.work import Work
from frontdesk.sample.seed import fill_with_sample
from frontdesk.service.assembly import service_on
from frontdesk.service.readers import Readers
from frontdesk.service.resources import Resources, open_resources
from frontdesk.service.servers import open_outside
from frontdesk.settings import Settings
from frontdesk.transfer.interface import ImportKind, ImportOptions
from frontdesk.transfer.transfers import Files

BUSINESSES = Path(__file__).parent / "businesses"

_SERVER_SECONDS = 60
# A follow-up adds a task a moment after a complaint, which would pass for the conversation's own write.
_NO_WORKFLOWS = Workflows.model_validate({name: {"enabled": False} for name in Workflows.model_fields})


class _SceneFile(BaseModel):
    model_config = ConfigDict(extra="forbid")

    now: NaiveDatetime
    sample: bool = False
    given: list[Label] = []


@dataclass(frozen=True)
class Scene:
    source: Path
    resources: Resources
    _opening: asyncio.Lock = field(default_factory=asyncio.Lock)

    def check(self, case: Conversation) -> None:
        """So that a mistake in one is found before a model has been paid for the others."""
        shared = self.resources
        with shared.database.transaction() as connection:
            try:
                caller_named(connection, case.caller)
                _store(case.given, connection, shared)
            except SetupError as error:
                raise SetupError(
                    f"{self.source / 'conversations.jsonl'}, line {case.number}: {error}"
                ) from None
            connection.rollback()

    @asynccontextmanager
    async def desk(
        self, given: Sequence[Record], readers: Readers, observer: Observer
    ) -> AsyncIterator[Desk]:
        """It has its own database and added servers, and shares the models and the documents' index."""
        shared, ticks = self.resources, count()
        business = shared.business.model_copy(update={"workflows": _NO_WORKFLOWS})
        async with AsyncExitStack() as stack:
            async with self._opening:  # Many servers that start at once would all be late.
                path = Path(stack.enter_context(TemporaryDirectory(prefix="frontdesk-eval-")))
                unshared = shutil.ignore_patterns("docs", ".cache", "frontdesk.db*")
                shutil.copytree(shared.folder.path, path, ignore=unshared, dirs_exist_ok=True)
                folder = DataFolder(shared.folder.settings.model_copy(update={"data": path}))
                with shared.database.transaction(write=False) as connection:
                    image = connection.connection.dbapi_connection.serialize()  # type: ignore[union-attr]
                folder.database_file.write_bytes(image)
                if (self.source / "mcp.json").exists():
                    shutil.copyfile(self.source / "mcp.json", path / "mcp.json")
                entries = read_entries(path / "mcp.json", {**os.environ, "PYTHON": sys.executable})
                outside = open_outside(entries, business, shared.secrets, _SERVER_SECONDS)
                own = replace(
                    shared,
                    folder=folder,
                    clock=lambda: shared.clock() + timedelta(microseconds=next(ticks)),
                    database=stack.enter_context(folder.database()),
                    outside=await stack.enter_async_context(outside),
                    observers=[observer],
                )
                service = await stack.enter_async_context(service_on(own, business, readers, None))
            with own.database.transaction() as connection:
                _store(given, connection, shared)
            yield service.desk


def folder_of(name: str) -> Path:
    """One of ours by its name, or any by its path."""
    for folder in (BUSINESSES / name, Path(name)):
        if (folder / "conversations.jsonl").is_file():
            return folder
    raise SetupError(
        f'"{name}" is no business. Name {", ".join(names())}, or a folder with a conversations.jsonl.'
    )


def names() -> list[str]:
    return sorted(file.parent.name for file in BUSINESSES.glob("*/conversations.jsonl"))


@asynccontextmanager
async def open_scene(source: Path, readers: Readers) -> AsyncIterator[Scene]:
    """It never uses the database that the settings name, and alerts nobody."""
    scene = _read_scene(source / "scene.toml")
    with TemporaryDirectory(prefix="frontdesk-eval-") as scratch:
        zone = ZoneInfo("UTC") if scene.sample else None
        folder = DataFolder(Settings.model_construct(data=Path(scratch), timezone=zone))
        if scene.sample:
            fill_with_sample(folder, scene.now.replace(tzinfo=UTC))
        skipped = shutil.ignore_patterns("mcp.json", "conversations.jsonl", "scene.toml", "frontdesk.db*")
        shutil.copytree(source, scratch, ignore=skipped, dirs_exist_ok=True, copy_function=shutil.copyfile)
        business = folder.business()
        now = scene.now.replace(tzinfo=business.timezone).astimezone(UTC)
        await asyncio.to_thread(_import, source, folder, business, now)
        readers = await asyncio.to_thread(readers.following, business)
        async with open_resources(folder, lambda: now, readers) as resources:
            while not (await resources.library.shelf(staff=True)).complete:  # noqa: ASYNC110
                await asyncio.sleep(1)
            with resources.database.transaction() as connection:
                set_rooms(Work(connection, OWNER, business, now))
                _store(scene.given, connection, resources)
            yield Scene(source, resources)


def caller_named(connection: sa.Connection, name: str) -> Caller:
    if known := {"visitor": ANONYMOUS, "staff": OWNER}.get(name):
        return known
    return Caller(role="customer", id=str(_customer(connection, name).id))


def _read_scene(file: Path) -> _SceneFile:
    try:
        return _SceneFile.model_validate(tomllib.loads(file.read_text(encoding="utf-8")))
    except FileNotFoundError:
        raise SetupError(f"{file} is missing. Write in it, say, now = 2027-03-03T09:00:00") from None
    except tomllib.TOMLDecodeError as error:
        raise SetupError(f"{file} is not valid TOML: {error}.") from None
    except ValidationError as error:
        raise SetupError(f"{file}: {mistake(error)}") from None


def _import(source: Path, folder: DataFolder, business: Business, now: datetime) -> None:
    with folder.database() as database:
        files = Files(folder, database, business, lambda: now)
        for kind in sorted(get_args(ImportKind)):  # Customers come first, since the others name them.
            if (path := source / f"{kind}.csv").exists():
                with path.open("rb") as file:
                    report = files.load(kind, file, ImportOptions(file_name=path.name), lambda *_: None)
                if report.problems:
                    raise SetupError(f"{path}: {report.problems[0].text}")


def _customer(connection: sa.Connection, name: str) -> sa.Row[Any]:
    table = metadata.tables["customers"]
    found = connection.execute(sa.select(table).where((table.c.name == name) | (table.c.email == name))).all()
    if len(found) != 1:
        raise SetupError(
            f'{len(found)} customers are called "{name}"; give the name or e-mail address of one.'
        )
    return found[0]


def _store(given: Sequence[Record], connection: sa.Connection, resources: Resources) -> None:
    for record in given:
        _insert(record, Work(connection, OWNER, resources.business, resources.clock()))


def _insert(record: Record, work: Work) -> None:
    """As if it had been stored a day before."""
    owner = _customer(work.connection, record["customer"]) if record.get("customer") else None
    row: Record
    match kind := kind_of(record):
        case "booked":
            table, row = "bookings", _booking(record, work)
            row |= {"customer_id": owner.id, "customer_name": owner.name} if owner else {}
        case "ticket":
            table, row = "tickets", {"issue_description": record[kind], "customer_id": owner and owner.id}
            row |= {"priority_level": record.get("priority", "medium"), "status": "open"}
        case "task":
            table, row = "tasks", {"title": record[kind], "status": "open"}
            row |= {"due_date": date.fromisoformat(record["due"])} if "due" in record else {}
        case "memory":
            table, row = "memories", {"fact": record[kind]}
        case _:
            raise SetupError(f'"{kind}" cannot be given; booked, ticket, task and memory can.')
    maker = f"customer:{owner.id}" if owner else OWNER.key
    made = {"made_by": maker, "created_at": work.now - timedelta(days=1)}
    try:
        work.connection.execute(metadata.tables[table].insert(), row | made)
    except sa.exc.IntegrityError:
        raise SetupError(f"{record} overlaps another booking that is given.") from None


def _booking(record: Record, work: Work) -> Record:
    room = next((each for each in work.business.rooms if each.id == record.get("room")), None)
    try:
        day, hours = record["booked"].split()
        start, end = (
            datetime.combine(date.fromisoformat(day), time.fromisoformat(each), work.business.timezone)
            for each in hours.split("-")
        )
    except ValueError:
        room = None
    if room is None:
        raise SetupError(f'{record} needs a time, as "2027-01-05 14:00-16:00", and the id of a "room".')
    return {
        "id": new_reference(work, "BK-"),
        "room_id": room.id,
        "starts_at": start,
        "ends_at": end,
        "status": "confirmed",
        "cents": int((room.price_per_hour or 0) * 100) * (end - start) // timedelta(hours=1),
        "customer_name": record.get("name"),
    }
