"""Changes a TOML text's values, and leaves its comments, order and spelling wherever they still hold."""

import re
import tomllib
from collections.abc import Mapping, MutableMapping
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError
from tomlkit.items import AoT, InlineTable

_ON_ONE_LINE = ("names", "hours")
# To tomlkit, the comment above a table is the end of the table before, and would be removed or moved with
# that one. So for the time of the change it stands below its own table's header, marked.
_MARK = "#\u2063"
_HEADER = r"(^[ \t]*\[.+\].*\n)"
_COMMENT_ABOVE = re.compile(rf"((?:^#.*\n)+){_HEADER}", re.MULTILINE)
_COMMENT_BELOW = re.compile(rf"{_HEADER}((?:^{_MARK}.*\n)+)", re.MULTILINE)


def with_values(text: str, wanted: Mapping[str, Any]) -> str | None:
    """None if the result would not read back as `wanted`."""
    try:
        ended = text if text.endswith("\n") or not text else f"{text}\n"
        document = tomlkit.parse(_COMMENT_ABOVE.sub(_tucked, ended))
        _settle(document, tomllib.loads(text), wanted)
        changed = re.sub(f"(?m)^{_MARK}", "#", _COMMENT_BELOW.sub(r"\2\1", tomlkit.dumps(document)))
        return changed if tomllib.loads(changed) == wanted else None
    except (TOMLKitError, tomllib.TOMLDecodeError):
        return None


def _tucked(found: re.Match[str]) -> str:
    return found[2] + re.sub("(?m)^#", _MARK, found[1])


def _settle(table: MutableMapping[str, Any], before: Mapping[str, Any], wanted: Mapping[str, Any]) -> None:
    for key in before.keys() - wanted.keys():
        del table[key]
    for key, value in wanted.items():
        old = before.get(key)
        if old == value:
            continue
        if isinstance(old, dict) and isinstance(value, dict) and not isinstance(table[key], InlineTable):
            _settle(table[key], old, value)
        elif isinstance(table.get(key), AoT) and isinstance(old, list) and _is_tables(value):
            _settle_tables(table[key], old, value)
        else:
            table[key] = _item(value, inline=key in _ON_ONE_LINE or isinstance(old, dict))


def _settle_tables(tables: AoT, before: list[dict[str, Any]], wanted: list[dict[str, Any]]) -> None:
    """An entry is known by its id, so its comments go where it goes."""
    known = {old.get("id"): (table, old) for table, old in zip(tables, before, strict=True)}
    settled = []
    for entry in wanted:
        table, old = known.pop(entry.get("id"), (tomlkit.table(), {}))
        _settle(table, old, entry)
        settled.append(table)
    for at in reversed(range(len(tables))):
        if not any(tables[at] is table for table in settled):
            del tables[at]
    for at, table in enumerate(settled):
        if at < len(tables) and tables[at] is table:
            continue
        if (later := next((n for n in range(at, len(tables)) if tables[n] is table), None)) is not None:
            del tables[later]
        if not table.as_string().endswith("\n\n"):
            table.add(tomlkit.nl())
        tables.insert(at, table)


def _item(value: Any, *, inline: bool) -> Any:
    if _is_tables(value):
        tables = tomlkit.aot()
        _settle_tables(tables, [], value)
        return tables
    if not isinstance(value, dict):
        return value
    if inline:
        line = tomlkit.inline_table()
        line.update(value)
        return line
    table = tomlkit.table(all(isinstance(each, dict) for each in value.values()) or None)
    _settle(table, {}, value)
    return table


def _is_tables(value: Any) -> bool:
    return bool(value) and isinstance(value, list) and all(isinstance(each, dict) for each in value)
