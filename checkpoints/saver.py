"""LangGraph's checkpoints, one for each thread, as plain JSON.

The graph writes here in memory. The runner stores the result in the transaction that finishes the turn, so
the state never runs ahead of the transcript, and no old checkpoint is left to prune.
"""

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

from langchain_core.runnables import RunnableConfig
from langgraph.checkpoint.base import (
    BaseCheckpointSaver,
    ChannelVersions,
    Checkpoint,
    CheckpointMetadata,
    CheckpointTuple,
)
from langgraph.types import Interrupt
from pydantic_core import to_json

_INTERRUPT = "__interrupt__"


@dataclass
class Slot:
    checkpoint: Checkpoint | None = None
    metadata: CheckpointMetadata = field(default_factory=CheckpointMetadata)
    interrupts: list[tuple[str, str, list[Interrupt]]] = field(default_factory=list)
    """The checkpoint, the task, and what it paused on."""

    @property
    def values(self) -> dict[str, Any]:
        return self.checkpoint["channel_values"] if self.checkpoint else {}

    def dump(self) -> bytes:
        # No class names are stored, so a paused thread outlives any renaming in the code.
        paused = [(*ids, [{"id": each.id, "value": each.value} for each in on]) for *ids, on in self.live()]
        stored = {"checkpoint": self.checkpoint, "metadata": self.metadata, "interrupts": paused}
        return to_json(stored, exclude_none=True)

    @classmethod
    def load(cls, dumped: bytes) -> "Slot":
        stored = json.loads(dumped)
        paused = [(at, task, [Interrupt(**each) for each in on]) for at, task, on in stored["interrupts"]]
        return cls(stored["checkpoint"], stored["metadata"], paused)

    def live(self) -> list[tuple[str, str, list[Interrupt]]]:
        return [each for each in self.interrupts if self.checkpoint and each[0] == self.checkpoint["id"]]


class TurnSaver(BaseCheckpointSaver[int]):
    def __init__(self) -> None:
        super().__init__()
        self._slots: dict[str, Slot] = {}

    @contextmanager
    def holding(self, thread_id: str, dumped: bytes | None) -> Iterator[Slot]:
        self._slots[thread_id] = slot = Slot.load(dumped) if dumped else Slot()
        try:
            yield slot
        finally:
            del self._slots[thread_id]

    async def aget_tuple(self, config: RunnableConfig) -> CheckpointTuple | None:
        slot = self._slot(config)
        if slot.checkpoint is None:
            return None
        paused = [(task, _INTERRUPT, on) for _, task, on in slot.live()]
        return CheckpointTuple(_at(config, slot.checkpoint), slot.checkpoint, slot.metadata, None, paused)

    async def aput(
        self,
        config: RunnableConfig,
        checkpoint: Checkpoint,
        metadata: CheckpointMetadata,
        new_versions: ChannelVersions,
    ) -> RunnableConfig:
        slot = self._slot(config)
        slot.checkpoint, slot.metadata = checkpoint, metadata
        return _at(config, checkpoint)

    async def aput_writes(
        self, config: RunnableConfig, writes: Sequence[tuple[str, Any]], task_id: str, task_path: str = ""
    ) -> None:
        # Other writes belong to a step that did not finish, and such a turn is replayed from its start.
        at = config["configurable"]["checkpoint_id"]
        self._slot(config).interrupts += [
            (at, task_id, list(on)) for name, on in writes if name == _INTERRUPT
        ]

    def _slot(self, config: RunnableConfig) -> Slot:
        return self._slots.get(config["configurable"]["thread_id"]) or Slot()


def _at(config: RunnableConfig, checkpoint: Checkpoint) -> RunnableConfig:
    thread_id = config["configurable"]["thread_id"]
    return {"configurable": {"thread_id": thread_id, "checkpoint_ns": "", "checkpoint_id": checkpoint["id"]}}
