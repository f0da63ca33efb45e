"""`frontdesk doctor`: looks at each part of the set-up, and changes nothing."""

import asyncio
import os
import shutil
import sqlite3
from collections.abc import Awaitable, Callable
from contextlib import aclosing, closing
from pathlib import Path

import sqlalchemy as sa

from frontdesk.cli.options import Data, Verbose, open_folder, run
from frontdesk.database.engine import Database
from frontdesk.database.faults import Unavailable
from frontdesk.database.schema import KNOWN_VERSIONS, stored_format
from frontdesk.domain.errors import FrontdeskError, SetupError
from frontdesk.folder.data_folder import DataFolder
from frontdesk.service.readers import provider_of
from frontdesk.service.servers import check_server_names, entries_of, only_outside
from frontdesk.settings import models_folder, revealed
from frontdesk.toolbox.lock_file import Pins
from frontdesk.understanding import encoder_files
from frontdesk.understanding.encoder import Encoder
from frontdesk.workflows import notifier
from frontdesk.workflows.complaints import check_templates
from frontdesk.workflows.queues import Failure
from frontdesk.workflows.targets import NO_MAIL, NO_TARGET, check_locations, check_mail_url, read_targets

Check = Callable[[DataFolder], Awaitable[str]]
"""Says what it found, or raises an error that names the fix."""

_MB = 10**6
_LEAST_FREE = 100 * _MB
_ENCODER_NEEDS = 600 * _MB


def command(data: Data = None, verbose: Verbose = False) -> None:

    run(doctor(lambda: open_folder(data, verbose)))


async def doctor(open_folder: Callable[[], DataFolder]) -> None:
    try:
        folder = open_folder()
    except FrontdeskError as error:
        _report("FAIL", "settings", str(error))
        raise SetupError("The other checks need the settings. Correct them, and run this again.") from None
    failed = []
    for name, check in CHECKS.items():
        try:
            verdict, finding = "ok", await check(folder)
        except (FrontdeskError, OSError) as error:
            verdict, finding = "FAIL", str(error)
            failed.append(name)
        _report(verdict, name, folder.settings.secrets.hide(finding))
    if failed:
        raise SetupError(f"These checks failed, and their lines say why: {', '.join(failed)}.")


async def _settings(folder: DataFolder) -> str:
    place, is_set = f"The data folder is {folder.path.absolute()}", revealed(folder.settings.staff_key)
    if not (is_set or folder.key_file.exists()):
        return f"{place}; the staff key will be made at the first start."
    if weakness := folder.key_weakness():
        raise SetupError(weakness)
    return f"{place}; the staff key is in {'FRONTDESK_STAFF_KEY' if is_set else folder.key_file.name}."


async def _business(folder: DataFolder) -> str:
    business = folder.business()
    check_templates(business)
    check_server_names(business, entries_of(folder))
    if business.clashes:
        raise SetupError(f"{folder.business_file.name}: {business.clashes}")
    kept = f"for {business.retention_days} days" if business.retention_days else "for ever"
    return f"{business.name}, in {business.timezone}; idle threads are kept {kept}."


async def _database(folder: DataFolder) -> str:
    url = revealed(folder.settings.database_url)
    if not url:
        folder.refuse_if_moved()
        if not folder.database_file.exists():
            return f"SQLite; {folder.database_file} will be made at the first start."
    with closing(Database.postgresql(url) if url else _read_only(folder.database_file)) as database:
        try:
            version = stored_format(database)
        except Unavailable as error:
            fix = "Start it, or correct FRONTDESK_DATABASE_URL" if url else "Check who may read it"
            raise SetupError(f"{error}. {fix}.") from None
        if database.is_sqlite:
            _look_for_damage(database)
    state = f"format {version}" if version else "empty"
    due = (
        "" if version == KNOWN_VERSIONS[-1] else f"; the next start brings it to format {KNOWN_VERSIONS[-1]}"
    )
    unused = f" {folder.database_file} is not in use: see `frontdesk move`."
    found = f"{'PostgreSQL' if url else 'SQLite'} at {database.place}, {state}{due}."
    return found + (unused if url and folder.database_file.exists() else "")


async def _disk(folder: DataFolder) -> str:
    place = _nearest(folder.path)
    if not (place.is_dir() and os.access(place, os.W_OK)):
        raise SetupError(f"{place} is not a folder that you can write to. Change its owner, or use --data.")
    # An erasure rewrites the SQLite file, through a copy and then its log.
    needed = _LEAST_FREE + 2 * (folder.database_file.stat().st_size if folder.database_file.exists() else 0)
    free = shutil.disk_usage(place).free
    if free < needed:
        raise SetupError(f"Only {free // _MB} MB is free in {place}. Make that {needed // _MB} MB or more.")
    return f"{free // _MB:,} MB free."


async def _encoder(folder: DataFolder) -> str:
    encoder = Encoder(models_folder())
    if encoder_files.is_ready(encoder.cache_dir):
        encoder.load()
        return f"Loads from {encoder.cache_dir}."
    place = _nearest(encoder.cache_dir)
    if not (place.is_dir() and os.access(place, os.W_OK)) or shutil.disk_usage(place).free < _ENCODER_NEEDS:
        raise SetupError(
            f"Not installed. Make {place} a writable folder with {_ENCODER_NEEDS // _MB} MB free."
        )
    if all((encoder.cache_dir / "source" / name).is_file() for name in encoder_files.SOURCE_FILES):
        return f"It will be converted from {encoder.cache_dir / 'source'} when first needed, with no network."
    return f"Not downloaded yet; it is fetched into {encoder.cache_dir} when first needed."


async def _chat_model(folder: DataFolder) -> str:
    if (provider := provider_of(folder.settings)) is None:
        return "None is set, so the embedded reader serves."
    async with aclosing(provider):
        await provider.check()
    if provider.problem:
        raise SetupError(provider.problem)
    return f"{provider.model} answers, and calls tools."


async def _mcp_servers(folder: DataFolder) -> str:
    if not (entries := entries_of(folder)):
        # Even so, a damaged lock stops a start.
        Pins(folder.path / "mcp.lock").reload()
        return "Only the built-in ones."
    async with only_outside(folder, entries) as servers:
        if problems := list(servers.problems()):
            raise SetupError(f"{' '.join(problems)} See `frontdesk mcp list`.")
    return f"Each answers: {', '.join(entries)}."


async def _alerts(folder: DataFolder) -> str:
    if not (targets := read_targets(revealed(folder.settings.alert_urls))):
        return NO_TARGET
    check_locations(targets, folder.business())
    findings, sound = [], True
    for target in targets:
        try:
            answers = await asyncio.to_thread(notifier.probe, target.url)
            findings.append(f"{target.name} {'answers' if answers else 'is well formed'}.")
        except Failure as failure:
            findings.append(f"{target.name}: {failure}")
            sound = False
    if not sound:
        raise SetupError(f"In FRONTDESK_ALERT_URLS, {' '.join(findings)}")
    if not folder.settings.public_url:
        findings.append("Set FRONTDESK_PUBLIC_URL, or links work only on this machine.")
    return f"Nothing was sent: {' '.join(findings)}"


async def _mail(folder: DataFolder) -> str:
    if not (url := revealed(folder.settings.mail_url)):
        return NO_MAIL
    check_mail_url(url)
    try:
        await asyncio.to_thread(notifier.probe, url)
    except Failure as failure:
        raise SetupError(f"FRONTDESK_MAIL_URL: {failure}") from None
    return "The mail server answers, and accepts the login if there is one."


CHECKS: dict[str, Check] = {
    "settings": _settings,
    "frontdesk.toml": _business,
    "database": _database,
    "disk": _disk,
    "encoder": _encoder,
    "chat model": _chat_model,
    "MCP servers": _mcp_servers,
    "alerts": _alerts,
    "mail": _mail,
}


def _read_only(file: Path) -> Database:
    # With no log beside it the file is whole, and even a read-only connection would leave one behind.
    mode = "mode=ro" if Path(f"{file}-wal").exists() else "immutable=1"
    address = f"{file.absolute().as_uri()}?{mode}"
    engine = sa.create_engine(
        sa.URL.create("sqlite", database=str(file)),
        creator=lambda: sqlite3.connect(address, uri=True, isolation_level=None),
    )
    return Database(engine)


def _look_for_damage(database: Database) -> None:
    try:
        with database.transaction(write=False) as connection:
            sound = connection.exec_driver_sql("PRAGMA quick_check(1)").scalar() == "ok"
    except sa.exc.DatabaseError:
        sound = False
    if not sound:
        raise SetupError(f"{database.place} is damaged. Restore it from a backup.")


def _nearest(path: Path) -> Path:
    return next(each for each in (path.absolute(), *path.absolute().parents) if each.exists())


def _report(verdict: str, name: str, finding: str) -> None:
    print(f"{verdict:<5} {name:<15} {finding}", flush=True)
