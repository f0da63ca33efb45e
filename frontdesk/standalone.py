"""The graph by itself, with someone else's saver and no turn runner, as LangGraph Studio runs it."""

import atexit
import shutil
import tempfile
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

from langgraph.checkpoint.base import BaseCheckpointSaver
from langgraph.config import get_config
from langgraph.runtime import Runtime
from pydantic import Field

from frontdesk.checkpoints import threads
from frontdesk.checkpoints.journal import Journal
from frontdesk.database.write_keys import fingerprint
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

    async def turn_of(self, state: State, runtime: Runtime[Context]) -> Turn:
        """Made from the state alone, since a run may start from any checkpoint."""
        services, config = await self._services(), get_config()
        thread_id = str(config["configurable"].get("thread_id") or _stand_in(state))
        sender, now = (runtime.context or Context()).caller(thread_id), services.clock()
        await services.database.write(threads.ensure, thread_id, sender, now)
        return Turn(
            services=services,
            id=_turn_id(config["metadata"]["langgraph_node"], state, thread_id),
            thread_id=thread_id,
            caller=_requester(state, thread_id) or sender,
            sender=sender,
            sent_at=now,
            showing=state.showing.id if state.showing else None,
            decided=None,
            journal=Journal(services.database, None),
            emit=lambda kind, data: runtime.stream_writer({kind: data}),
            may_be_fork=True,
        )

    async def _services(self) -> Services:
        if self._held is None or self._held.task.done():
            self._held = Held(self._open())
        return await self._held.opened()

    @asynccontextmanager
    async def _open(self) -> AsyncIterator[Services]:
        """Until the event loop ends. The next loop then opens them again."""
        async with open_services(self._folder, system_clock) as (services, *_):
            services.database.uses_the_loop = False  # `langgraph dev` refuses a call that blocks it.
            yield services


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


def _stand_in(state: State) -> str:
    """A run with no thread is known by its message."""
    return fingerprint([said.id for said in state.messages if said.type == "human"])[:32]


def _turn_id(node: str, state: State, thread_id: str) -> str:
    """The same when a checkpoint is run again. The keys of the turn's writes follow from it."""
    if node == "intent_router":
        return fingerprint(thread_id, [(said.id, said.text) for said in state.messages[-1:]])[:32]
    return threads.new_id() if node == "human_interrupt" and state.verdict is None else state.turn_id


def _requester(state: State, thread_id: str) -> Caller | None:
    """An approver lends no role: what follows a resume runs as whoever asked."""
    if state.showing is None or state.messages[-1].type != "ai":
        return None
    asked = Caller.from_key(state.showing.requester)
    return threads.acting_as(ANONYMOUS, thread_id) if asked.role == "visitor" else asked
