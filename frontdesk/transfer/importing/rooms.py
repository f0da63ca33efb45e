"""Rooms and locations are settings, so importing them is a change to `frontdesk.toml`."""

import re
from collections.abc import Callable, Iterable
from typing import Any

from frontdesk.domain.business import Business
from frontdesk.transfer.importing.conventions import new_id
from frontdesk.transfer.importing.remarks import Place, Remarks, Unreadable
from frontdesk.transfer.importing.values import Record
from frontdesk.transfer.importing.vocabulary import squeezed

Change = Callable[[dict[str, Any]], None]
"""Alters the file's values in place."""

_MOST_ROOMS = 2000


def new_rooms(records: Iterable[tuple[Place, Record]], business: Business, remarks: Remarks) -> list[Record]:
    """A room is here already if its id is; or, where the file gives no id, its name at that location."""
    ids = {room.id for room in business.rooms}
    names = {
        (squeezed(name), room.location)
        for room in business.rooms
        for name in (room.name, *room.names.values())
    }
    lines: dict[object, int] = {}
    rooms: list[Record] = []
    for place, record in records:
        given, price = record.get("room_id"), record.get("price_per_hour")
        location = record.get("location", business.locations[0].id)
        key = given or (squeezed(record["name"]), location)
        if key in lines:
            field = "room_id" if given else "name"
            remarks.problem(Unreadable("twice", place, field=field, value=record[field], first=lines[key]))
        elif given and not re.fullmatch(r"[\w-]{1,64}", given):
            remarks.problem(Unreadable("bad_room_id", place, value=given))
        elif len(rooms) == _MOST_ROOMS:
            raise Unreadable("too_many_rooms", place, most=_MOST_ROOMS)
        elif key not in (ids if given else names):
            room = {"id": given, "name": record["name"], "names": record.get("names") or None}
            room["features"] = record.get("features") or None
            price = price if price is None else int(price) if price % 1 == 0 else float(price)
            rooms.append(room | {"location": location, "seats": record["seats"], "price_per_hour": price})
        lines.setdefault(key, place.line)
    ids |= {room["id"] for room in rooms}
    for room in rooms:
        room["id"] = room["id"] or new_id(room["name"], ids)
        ids.add(room["id"])
    return [{key: value for key, value in room.items() if value is not None} for room in rooms]


def adding(business: Business, locations: list[Record], rooms: list[Record]) -> Change:
    def change(written: dict[str, Any]) -> None:
        if locations:
            # A file that lists no location has one all the same, and it must stay.
            listed = written.get("locations") or [
                {"id": each.id, "name": each.name} for each in business.locations
            ]
            written["locations"] = [*listed, *locations]
        if rooms:
            written["rooms"] = [*written.get("rooms", []), *rooms]

    return change
