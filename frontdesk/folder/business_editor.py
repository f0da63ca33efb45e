"""Edits `frontdesk.toml`: checked before it is written, written whole, and one editor at a time."""

import hashlib
import tomllib
from collections.abc import Callable, Collection
from datetime import date
from itertools import groupby
from typing import Any

from frontdesk.domain.business import Business
from frontdesk.domain.errors import Conflict, Invalid, SetupError
from frontdesk.domain.files import editing, read_pasted, write_over
from frontdesk.domain.hours import WEEKDAYS, Hours
from frontdesk.domain.text import storable
from frontdesk.folder.data_folder import DataFolder
from frontdesk.folder.interface import Change, MeetingRoom, Place, Values

Written = dict[str, Any]
"""The file's values as `tomllib` reads them."""


def version_of(folder: DataFolder) -> str:
    return _version(read_pasted(folder.business_file))


def edit_business(
    folder: DataFolder,
    change: Callable[[Written], None],
    *,
    version: str | None = None,
    check: Callable[[Business], None] | None = None,
    without_lines: Collection[str] = (),
    dry_run: bool = False,
) -> Business:
    """`change` alters the values in place, and `check` may refuse the business that they make. It blocks."""
    # Only an edit needs tomlkit, so a start does not wait for it.
    from frontdesk.folder.toml_layout import with_values

    file = folder.business_file
    with editing(file):
        found = read_pasted(file)
        if version not in (None, _version(found)):
            raise Conflict(
                "The settings have changed since you read them, so nothing was saved. Read them again.",
                "stale_settings",
            )
        newline = "\r\n" if b"\r\n" in file.read_bytes() else "\n"
        lines = found.split("\n")
        text = "\n".join(line for line in lines if line not in without_lines).lstrip("\n")
        try:
            written = tomllib.loads(text)
        except tomllib.TOMLDecodeError as error:
            raise Conflict(f"{file.name} is not valid TOML: {error}. Mend it first.", "broken_file") from None
        try:
            before = folder.business_from(written)
            change(written)
            business = folder.business_from(written)
        except SetupError as error:
            raise Invalid(str(error), "invalid_settings") from None
        if clashes := business.clashes_since(before):
            raise clashes[0]
        changed = with_values(text, written)
        if changed is None:
            raise Conflict(f"{file.name} is laid out so that this change needs an editor.", "needs_editor")
        if check is not None:
            check(business)
        if not dry_run and changed != found:
            write_over(file, changed.replace("\n", newline).encode())
    return business


def _version(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:16]


_SECTIONS = ("bookings", "workflows", "alerts")
_LISTS = ("locations", "rooms")
_TOPICS = ("built_in_topics", "topics")
_EMPTY: tuple[Any, ...] = (None, "", [], {})


def values_of(business: Business) -> Values:
    # What an editor wrote is shown even if it is longer than the API would take.
    places = [
        Place.model_construct(
            **place.model_dump(exclude={"hours", "closed"}),
            hours=None if place.hours is business.hours else _by_day(place.hours),
            closed=sorted(place.closed),
        )
        for place in business.locations
    ]
    rooms = [
        MeetingRoom.model_construct(
            **room.model_dump(exclude={"price_per_hour", "features"}),
            features=list(room.features),
            price_per_hour=None if room.price_per_hour is None else float(room.price_per_hour),
        )
        for room in business.rooms
    ]
    plain = business.model_dump(mode="json", include=Values.model_fields.keys() - {"hours", *_LISTS})
    return Values.model_construct(**plain, hours=_by_day(business.hours), locations=places, rooms=rooms)


def apply(change: Change, business: Business, written: Written) -> None:
    """Writes only what differs from `business`, so the rest stays as the owner spelt it."""
    shown = values_of(business).model_dump()
    wanted = storable(change.model_dump(include=change.model_fields_set & Values.model_fields.keys()))
    for key, value in wanted.items():
        if key in _LISTS:
            _lay_entries(written, key, shown[key], value or [])
        elif key in _SECTIONS and value:
            _lay_section(written, key, shown[key], value)
        else:
            _lay(written, key, shown[key], value)
    # A room that names no location is at the first, and must not move when that changes.
    first = next((place["id"] for place in written.get("locations", [])), "main")
    if first != business.locations[0].id:
        stayed = {room.id for room in business.rooms}
        asked = {room["id"]: room["location"] for room in wanted.get("rooms") or []}
        for room in written.get("rooms", []):
            if room["id"] in stayed and asked.get(room["id"]) != "":
                room.setdefault("location", business.locations[0].id)


def _lay(written: Written, key: str, shown: Any, wanted: Any) -> None:
    if key == "hours" and wanted is not None:
        wanted = _by_day(_hours(wanted))
    if wanted == shown:
        return
    value = _in_brief(wanted) if key == "hours" and wanted else _as_toml(wanted)
    if key in _TOPICS and wanted is not None:
        # No topics, or a topic with no sentences, is a choice.
        written[key] = wanted
    elif value in _EMPTY:
        written.pop(key, None)
    else:
        written[key] = value


def _lay_section(written: Written, key: str, shown: Written, wanted: Written) -> None:
    section = written.get(key, {})
    for name in shown.keys() - wanted.keys():
        section.pop(name, None)
    for name, value in wanted.items():
        if isinstance(value, dict) and isinstance(shown.get(name), dict):
            _lay_section(section, name, shown[name], value)
        elif value is None:
            section.pop(name, None)
        elif name not in shown or value != shown[name]:
            # An empty list is a setting here, as in "alert on nothing".
            section[name] = value
    if section:
        written[key] = section


def _lay_entries(written: Written, key: str, shown: list[Written], wanted: list[Written]) -> None:
    if wanted == shown:
        return
    before = {entry["id"]: entry for entry in written.pop(key, [])}
    as_shown = {entry["id"]: entry for entry in shown if entry["id"] in before}
    for values in wanted:
        entry = dict(before.get(values["id"], {}))
        for name, value in values.items():
            _lay(entry, name, as_shown.get(values["id"], {}).get(name), value)
        written.setdefault(key, []).append(entry)


def _as_toml(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: kept for key, each in value.items() if (kept := _as_toml(each)) not in _EMPTY}
    if isinstance(value, list) and all(isinstance(each, date | str) for each in value):
        return list(dict.fromkeys(value))
    return int(value) if isinstance(value, float) and value.is_integer() and abs(value) < 2**53 else value


def _hours(written: str | dict[str, str]) -> Hours:
    try:
        return Hours.parse(written)
    except ValueError as error:
        cause = error.errors()[0]["msg"] if hasattr(error, "errors") else str(error)
        raise Invalid(f"hours: {cause.removeprefix('Value error, ')}.", "invalid_settings") from None


def _by_day(hours: Hours) -> dict[str, str]:
    return {day: hours.written(number).replace("–", "-") or "closed" for number, day in enumerate(WEEKDAYS)}


def _in_brief(by_day: dict[str, str]) -> str | dict[str, str]:
    stretches = {}
    for hours, group in groupby(WEEKDAYS, by_day.__getitem__):
        first, *rest = group
        stretches[f"{first}-{rest[-1]}" if rest else first] = hours
    return stretches.get("mon-sun", stretches)
