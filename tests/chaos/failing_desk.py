"""A desk in this process whose database fails at a chosen transaction."""

import asyncio
from contextlib import suppress
from functools import partial

from frontdesk.checkpoints import turns
from frontdesk.database.faults import Unavailable
from frontdesk.folder.data_folder import DataFolder
from frontdesk.sample.seed import fill_with_sample
from frontdesk.service.readers import Readers
from frontdesk.settings import Settings
from frontdesk.understanding.commands import Start
from frontdesk.understanding.reader import Reading
from tests.chaos.cluster import until
from tests.desk import STAFF_KEY, Clock, Desk


class EverythingIsAProblem:
    """An understanding that costs nothing: all but a yes or a no asks for a ticket."""

    def __init__(self):
        self.listening = asyncio.Event()
        self.listening.set()

    async def read(self, text, situation):
        await self.listening.wait()
        return Reading(language="en", commands=[Start(intent="support_request", text=text)])

    async def opinion(self, text):
        raise NotImplementedError


class FailingDesk(Desk):
    def __init__(self, data, database_url):
        given = {"timezone": "UTC", "rate_limit": 0, "staff_key": STAFF_KEY, "database_url": database_url}
        folder, clock = DataFolder(Settings(data=data, **given)), Clock()
        fill_with_sample(folder, clock())
        self.understanding = EverythingIsAProblem()
        super().__init__(folder, clock, Readers(self.understanding))

    async def start(self):
        await super().start()
        self._fuses, self._commits_left, self._dies, self._dead = {}, None, False, False
        self.database.write = partial(self._write_or_fail, self.database.write)
        if self.database.uses_the_loop:  # Otherwise a quick write is a plain one, and is counted there.
            self.database.quick_write = partial(self._write_or_fail, self.database.quick_write)

    async def failing(self, action, commit, dies):
        """Runs the action, and the turns that it starts. That commit lands, but word of it never comes back.

        If the desk `dies` there, it commits nothing more and another is started in its place.
        """
        acting = asyncio.create_task(action)
        self._fuses, self._dies = {acting: commit}, dies

        async def is_over():
            return self._dead or (acting.done() and await self.is_idle())

        await until(is_over)
        self._commits_left = None
        if self._dead:
            await self.restart()
            await until(self.is_idle)
        with suppress(Unavailable):
            await acting

    async def is_idle(self):
        return not await self.rows("turns", finished_at=None)

    async def _write_or_fail(self, write, work, *args, **kwargs):
        if self._dead:
            raise Unavailable("This process is as good as dead.")
        result = await write(work, *args, **kwargs)
        # The count starts at the action's own first commit, and leaves out a claim that found no turn.
        self._commits_left = self._fuses.pop(asyncio.current_task(), self._commits_left)
        if self._commits_left is not None and not (work is turns.claim and result is None):
            self._commits_left -= 1
            if self._commits_left == 0:
                self._dead = self._dies
                raise Unavailable("The connection broke after the commit.")
        return result
