"""Reads and checks the JSON of a protocol's message, so that it can be stored and written out again."""

import json
import math
from typing import Any, TypeVar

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
        first = error.errors()[0]
        field = ".".join(map(str, first["loc"]))
        raise Invalid(f"{field}: {first['msg'].removeprefix('Value error, ')}", field=field) from None


def _finite(written: str) -> float:
    if not math.isfinite(number := float(written)):
        raise ValueError(f"{written[:20]} is not a finite number")
    return number
