"""A task's progress as A2A's events, made from the events that its turns store."""

from collections.abc import AsyncGenerator, AsyncIterator, Awaitable, Callable
from contextlib import aclosing
from typing import Any

from a2a import types

from frontdesk.api.a2a import shapes
from frontdesk.api.a2a.task_messages import Story
from frontdesk.api.a2a.tasks import Task
from frontdesk.checkpoints import events
from frontdesk.checkpoints.feed import Feed
from frontdesk.checkpoints.records import Receipt, TurnResult
from frontdesk.database.faults import Unavailable

Update = types.TaskStatusUpdateEvent | types.TaskArtifactUpdateEvent


class Progress:
    """`feed` and `look` are asked afresh each time: a stream outlives a change of settings, or a key."""

    def __init__(self, story: Story, feed: Callable[[], Feed], look: Callable[[], Awaitable[Story]]) -> None:
        self.story, self._feed, self._look = story, feed, look

    async def settled(self) -> Story:
        """Once the task is over, or waits for someone."""
        while self._is_running:
            await self._news()
        return self.story

    async def updates(self, *, until_over: bool) -> AsyncGenerator[Update, None]:
        task = self.story.task
        told = {turn.id for turn in task.turns if turn.finished_at} | {said.id for said in self.story.history}
        status = shapes.status(self.story) if until_over else None
        while True:
            task = self.story.task
            turn = next((each for each in task.turns if each.id not in told), None)
            if turn is not None and task.state != "canceled":
                told.add(turn.id)
                working = types.TaskStatus(state=shapes.state_named("working"), timestamp=turn.accepted_at)
                yield self._status(status := working)
                async for update in self._of_turn(task, turn):
                    yield update
                self.story = await self._look()
                continue
            if self._is_running:
                await self._news()
                continue
            now = shapes.status(self.story)
            for said in self.story.history:
                if said.role == "staff" and said.id not in {*told, now.message.message_id}:
                    state = shapes.state_named("working" if task.is_over else task.state)
                    yield self._status(types.TaskStatus(state=state, message=shapes.message(task, said)))
                told.add(said.id)
            if now != status:
                yield self._status(status := now)
            if task.is_over or not until_over:
                return
            await self._news()

    @property
    def _is_running(self) -> bool:
        return self.story.task.state in ("submitted", "working")

    async def _news(self) -> None:
        """Waits for an event that can change the task's state, and reads the task again."""
        task, feed = self.story.task, self._feed()
        async with aclosing(feed.of_thread(task.thread_id, task.last_event, follow=True)) as news:
            async for event in news:
                if event.kind not in ("step", "thought", "token", "tool_call", "tool_result"):
                    break
            else:
                if feed.closed and feed is self._feed():
                    stored = f"The service is stopping. Task {task.id} is stored: ask for it again shortly."
                    raise Unavailable("The service stopped under an A2A request.", stored)
        self.story = await self._look()

    async def _of_turn(self, task: Task, turn: Any) -> AsyncIterator[Update]:
        """Each piece waits for the next, so that the last can be marked."""
        receipt = Receipt(
            thread_id=task.thread_id, turn_id=turn.id, number=turn.number, first_event=turn.first_event
        )
        held, append, last_seen = "", False, 0
        while True:
            feed = self._feed()
            async with aclosing(feed.of_turn(receipt)) as news:
                async for event in news:
                    if event.id <= last_seen:
                        continue
                    last_seen, is_last = event.id, event.kind in events.LAST_KINDS
                    if event.kind == "reset":
                        held, append = "", False
                    elif held and (is_last or event.kind == "token"):
                        yield self._artifact(shapes.reply(held), append=append, is_last=is_last)
                        append = True
                    if event.kind == "token":
                        held = event.data["text"]
                    if is_last:
                        outcome = shapes.outcome(TurnResult.model_validate(event.data))
                        yield self._artifact(outcome, append=False, is_last=True)
                        return
            if feed is self._feed():
                return

    def _status(self, status: types.TaskStatus) -> Update:
        task = self.story.task
        return types.TaskStatusUpdateEvent(task_id=task.id, context_id=task.context_id, status=status)

    def _artifact(self, artifact: types.Artifact, *, append: bool, is_last: bool) -> Update:
        task = self.story.task
        return types.TaskArtifactUpdateEvent(
            task_id=task.id, context_id=task.context_id, artifact=artifact, append=append, last_chunk=is_last
        )
