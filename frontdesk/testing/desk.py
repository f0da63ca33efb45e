"""A whole desk in this process, with real servers and a real database."""

import json
from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import asynccontextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Literal

from frontdesk.checkpoints.records import TurnResult
from frontdesk.checkpoints.threads import new_id
from frontdesk.domain.caller import ANONYMOUS, OWNER, Caller
from frontdesk.domain.calls import Outcome, call_to
from frontdesk.domain.clock import Clock, system_clock
from frontdesk.folder.data_folder import DataFolder
from frontdesk.graph.desk import Desk
from frontdesk.jobs.definition import JobType
from frontdesk.sample.seed import fill_with_sample
from frontdesk.service.assembly import open_service
from frontdesk.settings import Settings
from frontdesk.testing.model import ScriptedModel


class Speaker:
    """Someone who stays on one thread."""

    def __init__(self, desk: Desk, caller: Caller) -> None:
        self._desk, self._caller = desk, caller
        self._thread_id: str | None = None

    async def say(self, message: str) -> TurnResult:
        receipt = await self._desk.say(self._caller, message, self._thread_id)
        self._thread_id = receipt.thread_id
        return await self._desk.feed.result(receipt)

    async def approve(self, turn: TurnResult, /, **edits: Any) -> TurnResult:
        return await self._decide(turn, "edit" if edits else "approve", edits)

    async def reject(self, turn: TurnResult) -> TurnResult:
        return await self._decide(turn, "reject", {})

    async def _decide(
        self, turn: TurnResult, decision: Literal["approve", "edit", "reject"], edits: dict[str, Any]
    ) -> TurnResult:
        assert turn.approvals, f"Nothing waits for approval. The desk said: {turn.reply}"
        receipt = await self._desk.decide(self._caller, turn.thread_id, turn.approvals[0].id, decision, edits)
        return await self._desk.feed.result(receipt)


class TrialDesk(Speaker):
    """Speaks as a visitor; `staff` and `customer(…)` are other people."""

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk, ANONYMOUS)
        self.staff = Speaker(desk, OWNER)

    def customer(self, customer_id: int) -> Speaker:
        return Speaker(self._desk, Caller(role="customer", id=str(customer_id)))

    async def call(self, tool: str, /, **args: Any) -> Outcome:
        """Calls `server.tool` as staff, to set the scene or to see what happened."""
        services = self._desk.services
        return await services.gate.for_staff(call_to(tool, **args), OWNER, new_id(), services.clock())


@asynccontextmanager
async def open_desk(
    *,
    jobs: Sequence[JobType] = (),
    model: ScriptedModel | None = None,
    servers: Mapping[str, Any] | None = None,
    toml: str = "",
    clock: Clock = system_clock,
) -> AsyncIterator[TrialDesk]:
    """`servers` is the `mcpServers` of its `mcp.json`, and `toml` is added to its `frontdesk.toml`.

    It reads no setting from the environment, so a test reaches no live model or database by accident.
    """
    with TemporaryDirectory(prefix="frontdesk-test-") as scratch:
        chat: dict[str, Any] = {"model": "scripted", "openai_base_url": model.url} if model else {}
        folder = DataFolder(Settings.model_construct(data=Path(scratch), jobs=tuple(jobs), **chat))
        fill_with_sample(folder, clock())
        with folder.business_file.open("a", encoding="utf-8") as file:
            file.write(f"\n{toml}")
        if servers is not None:
            (folder.path / "mcp.json").write_text(json.dumps({"mcpServers": servers}), encoding="utf-8")
        async with open_service(folder, clock) as service:
            yield TrialDesk(service.desk)
