"""Reads and checks the JSON of a protocol's message, so that it can be stored and written out again."""

import difflib
import json
import math
from collections.abc import Collection, Mapping, Sequence
from typing import Any, TypeVar, get_args

from pydantic import BaseModel, ValidationError

from frontdesk.domain.errors import Invalid
from frontdesk.domain.text import storable

M = TypeVar("M", bound=BaseModel)


def parsed(text: str | bytes) -> Any:
    """Raises ValueError, also for the NaN and infinities that Python's own reader lets in."""
    try:
        return storable(json.loads(text, parse_float=_finite, parse_constant=_finite))
    except RecursionError:
        raise ValueError("it is nested too deep") from None


def checked(model: type[M], fields: Any) -> M:
    try:
        return model.model_validate(fields)
    except ValidationError as error:
        if unknown := unknown_field(model, error):
            raise unknown from None
        first = error.errors()[0]
        field = ".".join(map(str, first["loc"]))
        cause = first["msg"].removeprefix("Value error, ")
        raise Invalid(f"{field}: {cause}", "invalid", **broken_rule(field, first)) from None


def broken_rule(field: str, error: Mapping[str, Any]) -> dict[str, str]:
    """From one of pydantic's errors, the facts by which a page or a job words it."""
    bounds = [value for name, value in error.get("ctx", {}).items() if name in ("max_length", "ge", "le")]
    return {"field": field, "rule": error["type"]} | ({"limit": str(bounds[0])} if bounds else {})


def unknown_field(model: Any, error: ValidationError) -> Invalid | None:
    """A misspelt name also makes the right one missing; the misspelling is the better clue."""
    for each in error.errors():
        if each["type"] == "extra_forbidden":
            *path, name = each["loc"]
            field, remedy = ".".join(map(str, each["loc"])), instead_of(str(name), fields_at(model, path))
            return Invalid(f"{field}: no such field; {remedy}", "unknown_field", field=field)
    return None


def instead_of(name: str, known: Collection[str]) -> str:
    """The end of a sentence that offers the nearest known name, or else all of them."""
    if close := difflib.get_close_matches(name.lower(), known, 1):
        return f'did you mean "{close[0]}"?'
    return f"use {', '.join(known)}." if known else "none is taken here."


def fields_at(model: Any, path: Sequence[int | str]) -> list[str]:
    """The names that the model takes at that place in its input."""
    if not (isinstance(model, type) and issubclass(model, BaseModel)):
        return [name for inner in get_args(model) for name in fields_at(inner, path)]
    for at, key in enumerate(path):
        if key in model.model_fields:
            return fields_at(model.model_fields[key].annotation, path[at + 1 :])
    return list(model.model_fields)


def _finite(written: str) -> float:
    if not math.isfinite(number := float(written)):
        raise ValueError(f"{written[:20]} is not a finite number")
    return number
