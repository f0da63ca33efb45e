"""Reads `frontdesk.toml`. Any mistake in it becomes one line that says where it is."""

import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

import tzlocal
from pydantic import ValidationError
from pydantic_core import ErrorDetails

from frontdesk.domain.business import Business
from frontdesk.domain.errors import SetupError
from frontdesk.domain.files import read_pasted
from frontdesk.jobs.built_in import built_in_jobs
from frontdesk.jobs.labels import current_label
from frontdesk.protocols.strict_json import fields_at, instead_of
from frontdesk.understanding.reader import Intent


def read_business(
    file: Path, timezone: ZoneInfo | None, intents: Mapping[str, Intent] | None = None
) -> Business:
    try:
        written = tomllib.loads(read_pasted(file))
    except tomllib.TOMLDecodeError as error:
        raise SetupError(f"{file} is not valid TOML: {error}.") from None
    try:
        return business_in(written, timezone, intents)
    except SetupError as error:
        raise SetupError(f"{file}: {error}") from None


def business_in(
    written: dict[str, Any], timezone: ZoneInfo | None, intents: Mapping[str, Intent] | None = None
) -> Business:
    zone = timezone or written.get("timezone") or _machine_zone()
    try:
        business = Business.model_validate(written | {"timezone": zone})
    except ValidationError as error:
        # A misspelt key also makes the right one missing; the misspelling is the better clue.
        first = min(error.errors(), key=lambda each: each["type"] != "extra_forbidden")
        raise SetupError(_mistake(first)) from None
    examples: dict[str, tuple[str, ...]] = {}
    for written_as, sentences in business.examples.items():
        _check_label(label := current_label(written_as), intents or built_in_jobs())
        examples[label] = (*examples.get(label, ()), *sentences)
    return business.model_copy(update={"examples": examples})


def _check_label(label: str, intents: Mapping[str, Intent]) -> None:
    name, dot, kind = label.partition(".")
    if name not in intents:
        raise SetupError(f'examples: "{label}" is no intent; use {", ".join(intents)}.')
    if dot and kind not in intents[name].kinds:
        labels = [name, *(f"{name}.{each}" for each in intents[name].kinds)]
        raise SetupError(f'examples: "{label}" is no kind of {name}; use {", ".join(labels)}.')


def _mistake(error: ErrorDetails) -> str:
    path = error["loc"]
    where = "".join(f" #{part + 1}" if isinstance(part, int) else f", {part}" for part in path).lstrip(", ")
    cause = error["msg"].removeprefix("Value error, ")
    if error["type"] == "extra_forbidden":
        return f"{where} is not a setting; {instead_of(str(path[-1]), fields_at(Business, path[:-1]))}"
    if error["type"] == "zoneinfo_str":
        return f'{where}: "{error["input"]}" is no time zone; write it as "Asia/Shanghai".'
    if error["type"] == "string_too_long":
        return f"{where} has {len(error['input'])} characters; the most is {error['ctx']['max_length']}."
    if error["type"] not in ("value_error", "missing") and not isinstance(error["input"], dict):
        cause = f"{cause[0].lower()}{cause[1:]}, not {error['input']!r}"
    return f"{where}: {cause}." if where else f"{cause}."


def _machine_zone() -> ZoneInfo:
    try:
        return ZoneInfo(tzlocal.get_localzone_name() or "UTC")
    except (ZoneInfoNotFoundError, ValueError):
        raise SetupError(
            "This machine's time zone has no name. Set FRONTDESK_TIMEZONE, as Asia/Shanghai."
        ) from None
