"""Service processes on one database, and a view of that database that does not go through them."""

import asyncio
import inspect
import json
import os
import secrets
import socket
import sys
from contextlib import asynccontextmanager

import httpx
import sqlalchemy as sa

from frontdesk.database.tables import metadata
from frontdesk.database.tables.conversations import turns
from tests.chaos.launcher import launch
from tests.chaos.model import Model
from tests.chaos.patches import FROZEN
from tests.desk import answer
from tests.processes import Shell

PATIENCE_SECONDS = 120


async def until(condition, seconds=PATIENCE_SECONDS):
    """Returns the condition's first true value."""
    async with asyncio.timeout(seconds):
        while True:
            value = condition()
            if value := await value if inspect.isawaitable(value) else value:
                return value
            await asyncio.sleep(0.02)


async def _from_its_own_network(request):
    """As a proxy would say it. A crowd at one address would meet that address's limit on bookings."""
    request.headers["X-Forwarded-For"] = f"2001:db8:{secrets.token_hex(2)}:{secrets.token_hex(2)}::1"


class Replica:
    """One address, and whichever process serves it at present."""

    def __init__(self, cluster):
        self._cluster, self.process = cluster, None
        self._reserved = socket.socket()
        self._reserved.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        self._reserved.bind(("127.0.0.1", 0))
        self.port = self._reserved.getsockname()[1]
        # Linux lets the service share the port, so that no stranger can take it between two processes.
        if sys.platform != "linux":
            self._reserved.close()
        self._log = cluster.shell.folder / f"{self.port}.log"
        self.http = httpx.AsyncClient(
            base_url=f"http://127.0.0.1:{self.port}",
            timeout=PATIENCE_SECONDS,
            limits=httpx.Limits(max_connections=None, max_keepalive_connections=0),
            trust_env=False,
            verify=False,
            event_hooks={"request": [_from_its_own_network]},
        )

    @property
    def log(self):
        return self._log.read_text(encoding="utf-8")

    def launch(self, *patches):
        self.process_id = str(secrets.randbits(62))
        arguments, environment = ["--demo", "--port", str(self.port)], self._cluster.shell.environment
        self.process = launch(arguments, environment, self._log, self.process_id, patches)

    async def start(self, *patches):
        self.launch(*patches)
        await until(self.is_ready)

    async def is_ready(self):
        assert self.process.is_alive(), self.log
        try:
            return (await self.http.get("/health")).is_success
        except httpx.TransportError:
            return False

    def is_frozen(self):
        return f"{FROZEN}\n" in self.log

    def signal(self, number):
        os.kill(self.process.pid, number)

    def kill(self):
        self.process.kill()
        self.process.join()

    async def exit_code(self):
        await until(lambda: not self.process.is_alive())
        return self.process.exitcode

    async def post(self, path, **body):
        return await self.http.post(path, json={"stream": False, **body})

    async def say(self, message, thread_id=None):
        return answer(await self.post("/chat", message=message, thread_id=thread_id))

    async def decide(self, turn, decision):
        path = f"/threads/{turn['thread_id']}/resume"
        return await self.post(path, approval_id=turn["approvals"][0]["id"], decision=decision)

    async def decide_as_langgraph(self, turn, decision):
        """Answers with the run's values, which hold the turn's `tool_calls`, and the run's id in a header."""
        resume = {turn["approvals"][0]["id"]: {"decisions": [{"type": decision}]}}
        run = {"assistant_id": "frontdesk", "command": {"resume": resume}}
        return await self.http.post(f"/langgraph/threads/{turn['thread_id']}/runs/wait", json=run)

    async def decide_as_ag_ui(self, turn, decision):
        """Its stream's last event, as the answer that `decide` would get."""
        entry = {"interruptId": turn["approvals"][0]["id"], "status": "resolved"}
        resume = [entry | {"payload": {"approved": decision == "approve"}}]
        run = {"threadId": turn["thread_id"], "runId": "1", "messages": [], "resume": resume}
        response = await self.http.post("/ag-ui", json=run)
        if not response.is_success:
            return response
        last = json.loads(response.text.rpartition("\ndata: ")[2].partition("\n")[0])
        if last["type"] == "RUN_FINISHED":
            return httpx.Response(200, json=last["result"])
        return httpx.Response(409 if last["code"] in ("approved", "rejected") else 500, json=last)

    async def close(self):
        if self.process is not None:
            self.kill()
        await self.http.aclose()
        self._reserved.close()


class Cluster:
    OTHER_CONNECTIONS = "FROM pg_stat_activity WHERE datname = current_database() AND pid != pg_backend_pid()"

    def __init__(self, folder, database_url, model):
        self.shell, self.model, self.replicas = Shell(folder, database_url), model, []
        self.shell.environment |= model.environment | {"FRONTDESK_MODEL_TIMEOUT": "600"}
        if database_url:
            url = database_url.replace("postgresql:", "postgresql+psycopg:")
            self.engine = sa.create_engine(url, pool_pre_ping=True)
        else:
            # Read-only and never left open, so that after a kill it is the service that mends the log.
            url = f"sqlite:///file:{self.shell.data / 'frontdesk.db'}?mode=ro&uri=true"
            self.engine = sa.create_engine(url, poolclass=sa.NullPool)

    async def start(self, *patches):
        self.replicas.append(replica := Replica(self))
        await replica.start(*patches)
        return replica

    async def start_many(self, count, *patches):
        return await asyncio.gather(*(self.start(*patches) for _ in range(count)))

    def query(self, statement):
        with self.engine.begin() as connection:
            return connection.execute(sa.text(statement) if isinstance(statement, str) else statement).all()

    def rows(self, table, **equal):
        stored = metadata.tables[table]
        return self.query(sa.select(stored).filter_by(**equal).order_by(*stored.primary_key))

    def unfinished(self, **equal):
        return self.query(sa.select(turns.c.id).filter_by(finished_at=None, **equal))

    async def settled(self):
        await until(lambda: not self.unfinished())


@asynccontextmanager
async def open_cluster(folder, database_url, seed=0):
    async with Model(seed) as model:
        cluster = Cluster(folder, database_url, model)
        try:
            yield cluster
        finally:
            for replica in cluster.replicas:
                await replica.close()
            cluster.engine.dispose()
