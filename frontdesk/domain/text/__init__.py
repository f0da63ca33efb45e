"""Text that is safe to store, send and show."""

import json
import re
from collections.abc import Callable
from typing import Any

_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")
_LINE_END = re.compile("[\x85\u2028\u2029]")


def storable(value: Any) -> Any:
    """The same JSON value, with U+FFFD for each character that UTF-8 or PostgreSQL cannot hold."""
    return each_string(value, lambda text: _UNSTORABLE.sub("\ufffd", text))


def each_string(value: Any, change: Callable[[str], str]) -> Any:
    """The same JSON value, with every string in it changed, keys too."""
    if isinstance(value, str):
        return change(value)
    if isinstance(value, list):
        return [each_string(item, change) for item in value]
    if isinstance(value, dict):
        return {each_string(key, change): each_string(item, change) for key, item in value.items()}
    return value


def strings_in(value: Any) -> list[str]:
    """The values, not the keys, that are strings anywhere in a JSON value."""
    inside = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    return [value] if isinstance(value, str) else [text for item in inside for text in strings_in(item)]


def json_line(value: Any) -> str:
    """Readable JSON that every reader takes for one line, though some split at U+2028 and its kin."""
    return _LINE_END.sub(lambda found: f"\\u{ord(found[0]):04x}", json.dumps(value, ensure_ascii=False))


def as_words(name: str) -> str:
    """`create_event` and `createEvent` both read "Create event"."""
    spaced = re.sub(r"[_.-]+|(?<=[a-z])(?=[A-Z])", " ", name).strip()
    return spaced.capitalize() or name
