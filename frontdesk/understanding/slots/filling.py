"""Fills a job's own slots with no chat model: by each slot's name, or else by its type."""

import re
from contextlib import suppress
from functools import cache
from typing import Any

from pydantic import BaseModel

from frontdesk.understanding.details import Details

_NUMBER = re.compile(r"(?<![\w:/.-])\d{1,15}(?![\w:/-]|\.\d)", re.ASCII)
_WORD = re.compile(r"[\w#-]+", re.ASCII)


def filled(slots: type[BaseModel], text: str, details: Details, asking: str | None = None) -> dict[str, Any]:
    """`asking` is the slot that the text was asked for."""
    found = details.model_dump(mode="json", exclude_none=True)
    values = {}
    for name, schema in _schemas(slots).items():
        value = found.get(name) if name in Details.model_fields else _by_type(schema, text, details)
        if value is None and name == asking and name not in Details.model_fields:
            value = text
        with suppress(ValueError):
            if value is not None:
                slots.__pydantic_validator__.validate_assignment(slots.model_construct(), name, value)
                values[name] = value
    return values


def takes_any_words(slots: type[BaseModel], asking: str) -> bool:
    """Whether the question is an open one, as that for a reason or a note is."""
    schema = {} if asking in Details.model_fields else _schemas(slots).get(asking, {})
    return asking == "text" or (
        schema.get("type") == "string" and not schema.keys() & {"enum", "format", "pattern"}
    )


@cache
def _schemas(slots: type[BaseModel]) -> dict[str, dict[str, Any]]:
    shown = slots.model_json_schema().get("properties", {})
    return {name: shown.get(name, {}).get("anyOf", [shown.get(name, {})])[0] for name in slots.model_fields}


def _by_type(schema: dict[str, Any], text: str, details: Details) -> Any:
    """Only if the text holds exactly one such thing."""
    when, fitting = details.when, []
    if schema.get("format") == "date":
        fitting = [when.day.isoformat()] if when and when.day else []
    elif schema.get("format") == "time":
        fitting = [details.start_time[11:16]] if details.start_time else []
    elif "enum" in schema:
        words = [(each, re.escape(str(each).replace("_", " "))) for each in schema["enum"]]
        fitting = [each for each, word in words if re.search(rf"(?ia)(?<!\w){word}(?!\w)", text)]
    elif "pattern" in schema:
        fitting = [word for word in _WORD.findall(text) if re.search(schema["pattern"], word)]
    elif schema.get("type") == "integer" and not when:
        fitting = _NUMBER.findall(text)
    return fitting[0] if len(set(fitting)) == 1 else None
