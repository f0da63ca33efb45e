"""Saves the console's changes to the data folder, and waits until they are in force."""

import asyncio
from dataclasses import dataclass
from typing import Protocol

import sqlalchemy as sa

from frontdesk.database.tables.rooms import bookings
from frontdesk.domain.business import Business
from frontdesk.domain.errors import Conflict, SetupError
from frontdesk.domain.knowledge import Documents, Teaching
from frontdesk.folder.business_editor import Written, apply, edit_business, values_of, version_of
from frontdesk.folder.data_folder import DataFolder
from frontdesk.folder.interface import Change, Clearance, Current, Departure
from frontdesk.mcp_servers.work import Host
from frontdesk.sample import removal
from frontdesk.understanding.chat.forms import TOPICS


class Reloads(Protocol):
    problem: str | None

    @property
    def business(self) -> Business:
        """The one in force."""
        ...

    async def catch_up(self) -> None: ...


@dataclass(frozen=True)
class FolderSetup:
    folder: DataFolder
    host: Host
    documents: Documents
    teaching: Teaching
    reloads: Reloads | None
    """None where settings are read only at the start, as in the terminal."""

    @property
    def problem(self) -> str | None:
        return self.reloads.problem if self.reloads else None

    async def current(self) -> Current:
        # The version comes first: if the file changes meanwhile, a save is refused, and nothing is lost.
        try:
            version = await asyncio.to_thread(version_of, self.folder)
        except SetupError:
            version = ""
        if self.reloads:
            await self.reloads.catch_up()
        business = self.reloads.business if self.reloads else self.host.business
        return Current.model_construct(
            **dict(values_of(business)),
            version=version,
            sample=business.sample,
            timezone_is_fixed=self.folder.settings.timezone is not None,
            topics=list(dict.fromkeys([*TOPICS, *business.topics])),
            problem=self.problem,
        )

    async def change(self, change: Change) -> Current:
        fixed = self.folder.settings.timezone
        if fixed and change.timezone not in (None, fixed.key):
            raise Conflict(f"FRONTDESK_TIMEZONE sets the time zone to {fixed.key}.", "timezone_fixed")
        await self.take_effect()
        before: list[Business] = []

        def alter(written: Written) -> None:
            before.append(self.folder.business_from(written))
            apply(change, before[0], written)

        def check(after: Business) -> None:
            self._keep_booked_rooms(before[0], after)

        try:
            await asyncio.to_thread(edit_business, self.folder, alter, version=change.version, check=check)
        except SetupError as error:
            raise Conflict(str(error), "broken_file") from None
        await self.take_effect()
        return await self.current()

    async def take_effect(self) -> None:
        if self.reloads:
            await self.reloads.catch_up()
        if self.problem:
            raise Conflict(self.problem, "broken_file")

    async def clearance(self) -> Clearance:
        return await asyncio.to_thread(removal.clearance, self.folder, self.host)

    async def leave_sample(self, departure: Departure) -> Clearance:
        await self.take_effect()
        cleared = await asyncio.to_thread(removal.leave, self.folder, self.host, departure)
        await self.take_effect()
        return cleared

    def _keep_booked_rooms(self, before: Business, after: Business) -> None:
        staying = {room.id for room in after.rooms}
        coming = sa.select(sa.func.count()).where(
            bookings.c.status == "confirmed", bookings.c.ends_at > self.host.clock()
        )
        for room in (each for each in before.rooms if each.id not in staying):
            with self.host.database.transaction(write=False) as connection:
                count = connection.scalar(coming.where(bookings.c.room_id == room.id))
            if count:
                raise Conflict(
                    f"{room.name} has bookings to come: {count}. Move or cancel them, then remove it.",
                    "room_booked",
                )
