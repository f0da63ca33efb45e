"""Starts each contender on a sample business of its own."""

import json
import shutil
import sys
from collections import Counter
from collections.abc import AsyncIterator, Iterator
from contextlib import ExitStack, asynccontextmanager, contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import mkdtemp
from typing import Any

import httpx
import sqlalchemy as sa

from benchmarks.service.clients import STAFF_KEY, AgentServer, Frontdesk, FrontdeskByProtocol, Tutorial
from benchmarks.service.processes import Running, running
from frontdesk.database.tables.rooms import bookings
from frontdesk.domain.clock import system_clock
from frontdesk.folder.data_folder import DataFolder
from frontdesk.sample.seed import fill_with_sample
from frontdesk.settings import Settings
from tests.postgres import Postgres

ROOT = Path(__file__).parents[2]
_PEERS, _AEGRA = ROOT / ".venv" / "peers" / "bin", ROOT / ".venv" / "aegra" / "bin"
_FRONTDESK = [sys.executable, "-m", "frontdesk"]
_SERVERS = ("customers", "rooms")
_EVERY_SERVER = (*_SERVERS, "feedback", "docs", "notes")
_UVICORN = ["--no-access-log", "--timeout-keep-alive", "120", "--port"]
_SECRET = "a-secret-between-the-desk-and-its-servers"

NAMES = {
    "frontdesk": "Frontdesk",
    "frontdesk-stdio": "Frontdesk, servers over stdio",
    "tutorial-stdio": "Tutorial stack over stdio",
    "tutorial-http": "Tutorial stack over HTTP",
    "tuned": "Tuned stack",
    "dev": "langgraph dev",
    "frontdesk-postgresql": "Frontdesk on PostgreSQL, through /langgraph",
    "aegra": "Aegra",
    "embedded": "Frontdesk with no model",
}
_OURS = ("frontdesk", "frontdesk-stdio", "frontdesk-postgresql", "embedded")
_CLIENTS: dict[str, type[Frontdesk | Tutorial | AgentServer]] = {
    **dict.fromkeys(_OURS, Frontdesk),
    "frontdesk-postgresql": FrontdeskByProtocol,
    "dev": AgentServer,
    "aegra": AgentServer,
}


@dataclass(frozen=True)
class Stage:
    """What all contenders share."""

    scratch: Path
    model: Running
    postgres: Postgres | None
    models: Path | None = None
    """In place of the machine's own folder of models."""

    def set_model(self, **control: float) -> Counter[str]:
        """Returns how many `calls` it has had, and how many `tokens` were in them."""
        return Counter(httpx.post(f"{self.model.url}/control", json=control, trust_env=False).json())

    def new_business(self, *, on_postgres: bool = False) -> DataFolder:
        url = self.postgres.new_database() if on_postgres and self.postgres else None
        data = Path(mkdtemp(dir=self.scratch))
        folder = DataFolder(Settings.model_validate({"data": data, "database_url": url, "timezone": "UTC"}))
        fill_with_sample(folder, system_clock())
        text = folder.business_file.read_text(encoding="utf-8")
        folder.business_file.write_text(
            text.replace("[bookings]", "[bookings]\ndays_ahead = 3650"), encoding="utf-8"
        )
        return folder


@dataclass(frozen=True)
class Contender:
    server: Running
    client: Frontdesk | Tutorial | AgentServer


@asynccontextmanager
async def contender(name: str, stage: Stage, folder: DataFolder | None = None) -> AsyncIterator[Contender]:
    """On leaving, the database must hold exactly the bookings that the replies told of."""
    folder = folder or stage.new_business(on_postgres=name in ("frontdesk-postgresql", "aegra"))
    before = _bookings_in(folder)
    kind = _CLIENTS.get(name, Tutorial)
    headers = {"Authorization": f"Bearer {STAFF_KEY}"} if name in _OURS else {}
    with _started(name, stage, folder) as server:
        # Shorter than any server's keep-alive, so that no request meets a connection as it closes.
        limits = httpx.Limits(max_keepalive_connections=64, keepalive_expiry=2)
        async with httpx.AsyncClient(
            base_url=server.url, headers=headers, timeout=300, limits=limits, trust_env=False
        ) as http:
            yield Contender(server, client := kind(http))
    assert _bookings_in(folder) - before == client.booked, f"{name}: its bookings and its replies differ"


@contextmanager
def _started(name: str, stage: Stage, folder: DataFolder) -> Iterator[Running]:
    url, here = folder.settings.database_url, folder.path
    business = {"FRONTDESK_DATA": str(here), "FRONTDESK_TIMEZONE": "UTC"}
    business |= {"FRONTDESK_DATABASE_URL": url.get_secret_value()} if url else {}
    environment = {
        "OPENAI_API_KEY": "scripted",
        "OPENAI_BASE_URL": f"{stage.model.url}/v1",
        "LANGSMITH_TRACING": "false",
    }
    stdio = {"command": sys.executable, "env": business}
    names = _EVERY_SERVER if name == "every-tool" else _SERVERS
    servers: dict[str, Any] = {
        each: {**stdio, "args": [*_FRONTDESK[1:], "mcp", "serve", each]} for each in names
    }
    with ExitStack() as stack:
        if name in _OURS:
            if name == "frontdesk-stdio":
                signed = {"env": business | {"FRONTDESK_CALLER_SECRET": _SECRET}, "callerSecret": _SECRET}
                (here / "mcp.json").write_text(
                    json.dumps({"mcpServers": {each: entry | signed for each, entry in servers.items()}})
                )
            environment |= business | {"FRONTDESK_STAFF_KEY": STAFF_KEY, "FRONTDESK_RATE_LIMIT": "0"}
            environment |= {"FRONTDESK_MODELS": str(stage.models)} if stage.models else {}
            environment |= {} if name == "embedded" else {"FRONTDESK_MODEL": "scripted"}
            yield stack.enter_context(running([*_FRONTDESK, "serve", "--port"], here, environment))
            return
        for each in names:
            servers[each]["transport"] = "stdio"
            if name == "tutorial-http":
                alone = running(
                    [*_FRONTDESK, "mcp", "serve", each, "--transport", "http", "--port"], here, business
                )
                servers[each] = {
                    "transport": "streamable_http",
                    "url": f"{stack.enter_context(alone).url}/mcp",
                }
        yield stack.enter_context(_peer(name, stage, environment | {"PEER_SERVERS": json.dumps(servers)}))


def _peer(name: str, stage: Stage, environment: dict[str, str]) -> Any:
    here = Path(mkdtemp(dir=stage.scratch))
    for file in ("agent.py", "app.py"):
        shutil.copy(ROOT / "benchmarks" / "peers" / file, here)
    for file in ("langgraph.json", "aegra.json"):
        (here / file).write_text(
            json.dumps({"dependencies": ["."], "graphs": {"agent": "./agent.py:hosted"}})
        )
    if name == "dev":
        options = [
            "--no-browser",
            "--no-reload",
            "--allow-blocking",
            "--n-jobs-per-worker",
            "16",
            "--server-log-level",
            "ERROR",
        ]
        quiet = {"LANGGRAPH_CLI_NO_ANALYTICS": "1", "LANGGRAPH_NO_VERSION_CHECK": "1", "LOG_LEVEL": "ERROR"}
        return running([_PEERS / "langgraph", "dev", *options, "--port"], here, environment | quiet, "/ok")
    if name == "aegra":
        assert stage.postgres is not None
        own = {"DATABASE_URL": stage.postgres.new_database(), "AUTH_TYPE": "noop", "LOG_LEVEL": "ERROR"}
        return running([_AEGRA / "uvicorn", "aegra_api.main:app", *_UVICORN], here, environment | own)
    tuned = {"PEER_TUNED": "1"} if name in ("tuned", "every-tool") else {}
    tuned |= {"PEER_EVERY_TOOL": "1"} if name == "every-tool" else {}
    return running([_PEERS / "uvicorn", "app:app", *_UVICORN], here, environment | tuned)


def _bookings_in(folder: DataFolder) -> int:
    with folder.database() as database, database.transaction(write=False) as connection:
        return connection.execute(sa.select(sa.func.count()).select_from(bookings)).scalar_one()
