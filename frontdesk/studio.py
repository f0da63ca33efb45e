"""The graph as `langgraph dev` runs it, with Studio's own saver and no turn runner."""

import asyncio
import atexit
import contextvars
import shutil
import tempfile
from contextlib import AsyncExitStack
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated

from langgraph.config import get_config
from langgraph.runtime import Runtime
from pydantic import Field

from checkpoints import threads
from checkpoints.journal import Journal
from domain.caller import ANONYMOUS, Caller, Role
from domain.clock import system_clock
from frontdesk.assembly import open_services
from frontdesk.data_folder import DataFolder
from frontdesk.sample.filling import throw_away_sample
from frontdesk.settings import load_settings
from graph.wiring import build_graph
from nodes.state import State
from nodes.turn import Services, Turn

_RUNS_REMEMBERED = 256


@dataclass
class Context:
    role: Annotated[Role, Field(description="Who is speaking.")] = "staff"
    customer_id: Annotated[int, Field(description="Whose account, for the role `customer`.")] = 2

    def caller(self, thread_id: str) -> Caller:
        if self.role == "visitor":
            return threads.acting_as(ANONYMOUS, thread_id)
        return Caller(role=self.role, id="studio" if self.role == "staff" else str(int(self.customer_id)))


class _Studio:
    def __init__(self, folder: DataFolder) -> None:
        self._folder = folder
        self._open = AsyncExitStack()
        self._opening: asyncio.Task[Services] | None = None
        self._turns: dict[str, Turn] = {}

    async def turn_of(self, state: State, runtime: Runtime[Context]) -> Turn:
        run_id = str(get_config()["metadata"]["run_id"])
        if run_id not in self._turns:
            self._turns[run_id] = await self._new_turn(run_id, state, runtime.context or Context())
            if len(self._turns) > _RUNS_REMEMBERED:
                del self._turns[next(iter(self._turns))]
        return replace(self._turns[run_id], emit=lambda kind, data: runtime.stream_writer({kind: data}))

    async def _new_turn(self, run_id: str, state: State, context: Context) -> Turn:
        services, thread_id = (
            await self._services(),
            str(get_config()["configurable"].get("thread_id") or run_id),
        )
        sender, now = context.caller(thread_id), services.clock()
        await services.database.write(threads.ensure, thread_id, sender, now)
        # An approver lends no role: what follows a resume runs as whoever asked.
        resumed = state.showing if state.messages and state.messages[-1].type == "ai" else None
        return Turn(
            services=services,
            id=run_id,
            thread_id=thread_id,
            caller=Caller.from_key(resumed.requester) if resumed else sender,
            sender=sender,
            sent_at=now,
            showing=state.showing.id if state.showing else None,
            decided=None,
            journal=Journal(services.database, None),
            emit=lambda kind, data: None,
        )

    async def _services(self) -> Services:
        async def open_for_good() -> Services:
            services, *_ = await self._open.enter_async_context(open_services(self._folder, system_clock))
            return services

        if self._opening is None or (self._opening.done() and self._opening.exception()):
            # In a context of its own, since the connections outlive the run that first needs them.
            self._opening = asyncio.create_task(open_for_good(), context=contextvars.Context())
        return await asyncio.shield(self._opening)


def _folder() -> DataFolder:
    settings = load_settings()
    if "data" in settings.model_fields_set:
        return DataFolder(settings)
    scratch = Path(tempfile.mkdtemp(prefix="frontdesk-studio-"))
    atexit.register(shutil.rmtree, scratch, ignore_errors=True)
    return throw_away_sample(settings, scratch, system_clock())


graph = build_graph(_Studio(_folder()).turn_of, Context)
