"""Saves the console's changes to the data folder, and waits until they are in force."""

import asyncio
from dataclasses import dataclass
from typing import Protocol

from frontdesk.domain.business import Business
from frontdesk.domain.caller import OWNER
from frontdesk.domain.errors import Conflict, SetupError
from frontdesk.domain.knowledge import Documents, Teaching
from frontdesk.folder.business_editor import Written, apply, edit_business, values_of, version_of
from frontdesk.folder.data_folder import DataFolder
from frontdesk.folder.interface import Change, Clearance, Current, Departure
from frontdesk.mcp_servers.rooms.settings import set_rooms, stranded_bookings
from frontdesk.mcp_servers.work import Host, Work
from frontdesk.sample import removal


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
            if not change.strand_bookings:
                self._refuse_stranding(before[0], after)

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

    async def recheck_bookings(self) -> None:
        await self.host.database.write(lambda connection: set_rooms(self.host.work(connection, OWNER)))

    def _refuse_stranding(self, before: Business, after: Business) -> None:
        with self.host.database.transaction(write=False) as connection:
            was, now = (
                stranded_bookings(Work(connection, OWNER, each, self.host.clock()))
                for each in (before, after)
            )
        known = {(each.booking.booking_id, each.cause) for each in was}
        new = {
            each.booking.booking_id: each
            for each in now
            if (each.booking.booking_id, each.cause) not in known
        }
        if new:
            first = next(iter(new.values())).booking
            raise Conflict(
                f"Bookings to come would no longer fit: {len(new)}. The first is in {first.room.name} "
                f"at {first.start_time}. Move or cancel them, or save with strand_bookings.",
                "bookings_stranded",
                bookings=[
                    each.booking.model_dump(mode="json") | {"cause": each.cause} for each in new.values()
                ],
            )
