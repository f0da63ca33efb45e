"""Rewrites a tool's JSON schema in the few keywords that every provider accepts.

The result only guides the model. Arguments are validated against the tool's own schema.
"""

import json
from functools import lru_cache
from math import inf
from typing import Any
from urllib.parse import unquote

from frontdesk.domain.text import storable
from frontdesk.understanding.messages import ToolSpec

Schema = dict[str, Any]

_TYPES = ("object", "array", "string", "integer", "number", "boolean", "null")
_BOUNDS = ("minimum", "maximum", "minLength", "maxLength", "minItems", "maxItems")
_NEEDLESS = {
    "minLength": (0, 1),
    "maxLength": (100, inf),
    "maxItems": (100, inf),
    "maximum": (2**31 - 1, inf),
}
"""Bounds in these ranges guard against abuse. They guide no model, and would be paid for in every call."""
_IN_WORDS = ("enum", "format", "pattern", "exclusiveMinimum", "exclusiveMaximum", "multipleOf")
"""Some provider refuses each of these, or some of its values, so the description says them."""
_DEEPEST = 16
_MOST_REFERENCES = 100  # A few references to references would otherwise unfold into millions.


@lru_cache(maxsize=1024)
def as_function(tool: ToolSpec) -> dict[str, Any]:
    parameters = _parameters(tool.parameters)
    function = {"name": tool.name, "description": storable(tool.description), "parameters": parameters}
    return {"type": "function", "function": function}


@lru_cache(maxsize=1024)
def as_written(tool: ToolSpec) -> str:
    return json.dumps(as_function(tool), ensure_ascii=False, separators=(",", ":"))


def _parameters(schema: Schema) -> Schema:
    root = storable(json.loads(json.dumps(schema), parse_constant=lambda _: None))
    plain = _Simplifier(root).plain(root, ("#",))
    # The top must be one object, so alternatives there become optional properties.
    properties: Schema = {}
    for each in (*plain.get("anyOf", ()), plain):
        properties |= each.get("properties", {})
    kept: Schema = {key: plain[key] for key in ("required", "additionalProperties") if key in plain}
    return {"type": "object", "properties": properties, **kept}


class _Simplifier:
    def __init__(self, root: Schema) -> None:
        self._root = root
        self._references = 0

    def plain(self, schema: object, path: tuple[str, ...], *, optional: bool = False) -> Schema:
        """`path` has an entry for each level above: its reference, if it was reached by one."""
        if not isinstance(schema, dict) or len(path) > _DEEPEST:
            return {}
        inside = (*path, "")
        types = [each for each in _TYPES if each in _listed(schema.get("type"))]
        choices = [self.plain(each, inside) for each in _listed(schema.get("anyOf") or schema.get("oneOf"))]
        if not choices and len(types) > 1:
            choices, types = [self.plain(schema | {"type": each}, inside) for each in types], []
            choices = [_without(each, "description", "default") for each in choices]
            schema = {key: schema[key] for key in ("description", "default") if key in schema}
        if optional:  # To leave it out says as much as null.
            choices = [each for each in choices if each.get("type") != "null"]
        parts = [self._referred(schema.get("$ref"), path, optional)]
        parts += [self.plain(each, inside) for each in _listed(schema.get("allOf"))]
        parts += [{"anyOf": choices}] if len(choices) > 1 else choices
        parts += [self._own(schema, types[0] if types else None, inside)]
        plain: Schema = {}
        for part in parts:
            plain = _joined(plain, part)
        if required := [name for name in plain.pop("required", ()) if name in plain.get("properties", ())]:
            plain["required"] = required
        if plain.get("type") == "array":
            plain.setdefault("items", {})
        return plain

    def _own(self, schema: Schema, kind: str | None, path: tuple[str, ...]) -> Schema:
        if kind == "null":
            return {"type": kind}
        own: Schema = {"type": kind} if kind else {}
        said = {key: schema[key] for key in _IN_WORDS if key in schema}
        values = [each for each in _listed(schema.get("enum", schema.get("const"))) if each is not None]
        if values and kind in ("string", None) and all(isinstance(each, str) for each in values):
            own, said = {"type": "string", "enum": values}, _without(said, "enum")
        elif values:
            said["enum"] = values
        notes = [f"({key}: {value})" for key, value in said.items()]
        if description := " ".join([str(schema.get("description") or ""), *notes]).strip():
            own["description"] = description
        own |= {key: schema[key] for key in _BOUNDS if _guides(key, schema.get(key))}
        if schema.get("default") is not None:
            own["default"] = schema["default"]
        if kind in ("array", None) and "items" in schema:
            own |= {"type": "array", "items": self.plain(schema["items"], path)}
        if kind in ("object", None):
            own["required"] = [name for name in _listed(schema.get("required")) if isinstance(name, str)]
            if isinstance(properties := schema.get("properties"), dict):
                own["type"] = "object"
                own["properties"] = {
                    name: self.plain(each, path, optional=name not in own["required"])
                    for name, each in properties.items()
                }
            if more := schema.get("additionalProperties"):
                own["additionalProperties"] = self.plain(more, path) or True
        return own

    def _referred(self, reference: object, path: tuple[str, ...], optional: bool) -> Schema:
        if not isinstance(reference, str) or not reference.startswith("#"):
            return {}
        self._references += 1
        if reference in path or self._references > _MOST_REFERENCES:
            return {"type": "object"}
        found: Any = self._root
        for step in unquote(reference).split("/")[1:]:
            named = {str(at): each for at, each in enumerate(found)} if isinstance(found, list) else found
            found = named.get(step.replace("~1", "/").replace("~0", "~")) if isinstance(named, dict) else None
        return self.plain(found, (*path, reference), optional=optional)


def _guides(bound: str, value: Any) -> bool:
    low, high = _NEEDLESS.get(bound, (inf, inf))
    return type(value) in (int, float) and not low <= value <= high


def _joined(first: Schema, second: Schema) -> Schema:
    both = first | second
    if "properties" in both:
        both["properties"] = first.get("properties", {}) | second.get("properties", {})
    if "required" in both:
        both["required"] = list(dict.fromkeys([*first.get("required", ()), *second.get("required", ())]))
    if "description" in first and "description" in second:
        both["description"] = f"{second['description']} {first['description']}"
    return both


def _listed(value: object) -> list[Any]:
    return value if isinstance(value, list) else [] if value is None else [value]


def _without(schema: Schema, *keys: str) -> Schema:
    return {key: value for key, value in schema.items() if key not in keys}
