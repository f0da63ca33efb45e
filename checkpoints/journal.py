"""What a turn has heard and seen so far, kept so that a replay takes the very same steps."""

from collections.abc import Awaitable, Callable
from typing import Any, TypeVar

import sqlalchemy as sa
from pydantic import BaseModel

from frontdesk.checkpoints import turns
from frontdesk.checkpoints.turns import Claim
from frontdesk.database.engine import Database
from frontdesk.database.tables.conversations import steps

M = TypeVar("M", bound=BaseModel)
T = TypeVar("T")

_NEW_STEPS = steps.insert()


class Journal:
    """Steps wait in memory until something is about to act on them, so a turn that only reads stores none."""

    def __init__(self, database: Database, claim: Claim | None) -> None:
        """With no claim, as in LangGraph Studio, nothing is ever replayed and so nothing is stored."""
        self._database = database
        self._claim = claim
        self._stored = claim.steps if claim else {}
        self._unsaved: dict[str, Any] = {}

    async def once(self, step: str, kind: type[M], produce: Callable[[], Awaitable[M]]) -> M:
        if step in self._stored:
            return kind.model_validate(self._stored[step])
        value = await produce()
        self._unsaved[step] = value.model_dump(mode="json")
        return value

    async def commit(self, change: Callable[[sa.Connection], T]) -> T:
        """Stores the steps so far, and makes the change, if this attempt is still the turn's own."""
        claim, unsaved = self._claim, dict(self._unsaved)

        def both(connection: sa.Connection) -> T:
            if claim is not None:
                turns.hold(connection, claim)
                turn = {"thread_id": claim.thread_id, "turn_id": claim.turn_id}
                if rows := [{**turn, "step": step, "said": said} for step, said in unsaved.items()]:
                    connection.execute(_NEW_STEPS, rows)
            return change(connection)

        result = await self._database.quick_write(both)
        self._unsaved.clear()
        return result

    async def save(self) -> None:
        await self.commit(lambda connection: None)
