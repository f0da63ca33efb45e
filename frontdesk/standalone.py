"""The graph by itself, with someone else's saver and no turn runner, as LangGraph Studio runs it."""

import atexit
import shutil
import tempfile
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated, Any

from langgraph.checkpoint.base import BaseCheckpointSaver
from langgraph.config import get_config
from langgraph.runtime import Runtime
from pydantic import Field

from frontdesk.checkpoints import threads
from frontdesk.checkpoints.journal import Journal
from frontdesk.domain.caller import ANONYMOUS, Caller, Role
from frontdesk.domain.clock import system_clock
from frontdesk.domain.held import Held
from frontdesk.folder.data_folder import DataFolder
from frontdesk.graph import wiring
from frontdesk.jobs.definition import JobType
from frontdesk.nodes.state import State
from frontdesk.nodes.turn import Turn
from frontdesk.sample.seed import throw_away_sample
from frontdesk.service.assembly import open_services
from frontdesk.services import Services
from frontdesk.settings import load_settings

_RUNS_REMEMBERED = 256


@dataclass
class Context:
    role: Annotated[Role, Field(description="Who is speaking.")] = "staff"
    customer_id: Annotated[int, Field(description="Whose account, for the role `customer`.")] = 2

    def caller(self, thread_id: str) -> Caller:
        if self.role == "visitor":
            return threads.acting_as(ANONYMOUS, thread_id)
        return Caller(role=self.role, id="studio" if self.role == "staff" else str(int(self.customer_id)))


class _Turns:
    def __init__(self, folder: DataFolder) -> None:
        self._folder = folder
        self._held: Held[Services] | None = None
        self._turns: dict[str, Turn] = {}

    async def turn_of(self, state: State, runtime: Runtime[Context]) -> Turn:
        run_id = _run_id(state)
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
        if self._held is None or self._held.task.done():
            self._held = Held(self._open())
        return await self._held.opened()

    @asynccontextmanager
    async def _open(self) -> AsyncIterator[Services]:
        """Until the event loop ends. The next loop then opens them again."""
        try:
            async with open_services(self._folder, system_clock) as (services, *_):
                services.database.uses_the_loop = False  # `langgraph dev` refuses a call that blocks it.
                yield services
        finally:
            self._turns.clear()


def build_graph(
    *,
    jobs: Sequence[JobType] = (),
    data: str | Path | None = None,
    checkpointer: BaseCheckpointSaver[Any] | None = None,
) -> wiring.Graph:
    """Over the data folder that `data` or the settings name; with neither, over a throw-away sample."""
    settings = load_settings(None if data is None else Path(data))
    settings.jobs += tuple(jobs)
    if "data" in settings.model_fields_set:
        folder = DataFolder(settings)
    else:
        scratch = Path(tempfile.mkdtemp(prefix="frontdesk-studio-"))
        atexit.register(shutil.rmtree, scratch, ignore_errors=True)
        folder = throw_away_sample(settings, scratch, system_clock())
    return wiring.build_graph(_Turns(folder).turn_of, Context, checkpointer)


def _run_id(state: State) -> str:
    """A server numbers its runs. With none, a run is known by the turn that its first node began."""
    about = get_config()["metadata"]
    node = about["langgraph_node"]
    begins = node == "intent_router" or (node == "human_interrupt" and state.verdict is None)
    return str(about.get("run_id") or (threads.new_id() if begins else state.turn_id))
