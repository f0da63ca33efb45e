import json
import re
from typing import Any

_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")
_LINE_END = re.compile("[\x85\u2028\u2029]")


def storable(value: Any) -> Any:
    """The same JSON value, with U+FFFD for each character that UTF-8 or PostgreSQL cannot hold."""
    if isinstance(value, str):
        return _UNSTORABLE.sub("\ufffd", value)
    if isinstance(value, list):
        return [storable(item) for item in value]
    if isinstance(value, dict):
        return {storable(key): storable(item) for key, item in value.items()}
    return value


def json_line(value: Any) -> str:
    """Readable JSON that every reader takes for one line, though some split at U+2028 and its kin."""
    return _LINE_END.sub(lambda found: f"\\u{ord(found[0]):04x}", json.dumps(value, ensure_ascii=False))
