"""Each tool with its rule: who may use it, and whose approval it needs."""

import re
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from functools import reduce
from operator import getitem
from typing import Any

from pydantic import BaseModel, Field

from frontdesk.domain.business import Business, Policy, Trust
from frontdesk.domain.caller import Role
from frontdesk.domain.text import as_words
from frontdesk.toolbox.definitions import Definition
from frontdesk.toolbox.rules import NEEDS_NO_CALLER, RULES, UNLISTED_READ, UNLISTED_WRITE

_WRITING_VERBS = ("add", "write", "edit", "create", "delete")
_MOST_SCHEMAS = 500
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")


class ToolListing(BaseModel, frozen=True):
    server: str
    tool: str
    title: str = Field(description="What people read in place of its name.")
    description: str
    input_schema: dict[str, Any]
    read_only: bool
    roles: tuple[Role, ...]
    policy: Policy
    third_party: bool = Field(default=False, description="False also for a replacement of a built-in tool.")
    sends_out: bool = Field(default=False, description="Whether its arguments may leave the machine.")

    @property
    def name(self) -> str:
        return f"{self.server}.{self.tool}"

    @property
    def labels(self) -> dict[str, str]:
        """Its schema's titles for its arguments, by path: `address.city`, or `items.sku` in a list."""
        return dict(_labels(self.input_schema)) if self.third_party else {}


def standard(
    server: str, tool: str, built_in: Definition, business: Business, *, knows_callers: bool
) -> ToolListing:
    """A built-in tool, or the tool that replaces it."""
    read_only = built_in.annotations.get("readOnlyHint") is True
    rule = RULES.get(f"{server}.{tool}", UNLISTED_READ if read_only else UNLISTED_WRITE)
    return ToolListing(
        server=server,
        tool=tool,
        title=as_words(tool),
        description=built_in.description,
        input_schema=built_in.input_schema,
        read_only=read_only,
        roles=rule.roles if knows_callers or f"{server}.{tool}" in NEEDS_NO_CALLER else ("staff",),
        policy=business.policies_of(server).get(tool, rule.policy),
    )


def third_party(
    server: str, tool: str, definition: Definition, business: Business, *, remote: bool
) -> ToolListing:
    trust, hints = business.servers.get(server, Trust()), definition.annotations
    claimed = hints.get("readOnlyHint") is True or "*" in trust.read_only
    read_only = tool in trust.read_only or (claimed and not sounds_like_a_write(tool))
    roles: tuple[Role, ...] = ("staff",)
    if _among(tool, trust.open_to_everyone):
        roles = ("visitor", "customer", "staff")
    elif _among(tool, trust.open_to_customers):
        roles = ("customer", "staff")
    return ToolListing(
        server=server,
        tool=tool,
        title=definition.title or hints.get("title") or as_words(tool),
        description=definition.description,
        input_schema=definition.input_schema,
        read_only=read_only,
        roles=roles,
        policy=business.policies.get(server, {}).get(tool, "none" if read_only else "staff"),
        third_party=True,
        sends_out=not _among(tool, trust.sends_nothing)
        and (remote or hints.get("openWorldHint") is not False),
    )


def sounds_like_a_write(tool: str) -> bool:
    """Servers often put their own name first, as in `git_add`, so any word counts."""
    words = [word.lower() for word in _WORD.findall(tool)]
    return "".join(words).startswith(_WRITING_VERBS) or any(word in _WRITING_VERBS for word in words)


def _labels(root: dict[str, Any]) -> Iterator[tuple[str, str]]:
    """Breadth first, and only so far: a schema may refer to itself, or be malformed."""
    waiting: deque[tuple[str, Any]] = deque([("", root)])
    for _ in range(_MOST_SCHEMAS):
        if not waiting:
            return
        path, schema = waiting.popleft()
        if isinstance(schema, list):
            waiting += ((path, each) for each in schema)
        if not isinstance(schema, dict):
            continue
        waiting += ((path, schema[key]) for key in ("items", "anyOf", "oneOf", "allOf") if key in schema)
        with suppress(LookupError, TypeError, AttributeError):
            waiting.append((path, reduce(getitem, schema["$ref"].split("/")[1:], root)))
        properties = schema.get("properties")
        for name, own in properties.items() if isinstance(properties, dict) else ():
            title = own.get("title") if isinstance(own, dict) else None
            # A title that only spells the name out says nothing, and would hide its translation.
            if isinstance(title, str) and as_words(title) != as_words(name):
                yield path + name, title
            waiting.append((f"{path}{name}.", own))


def _among(tool: str, named: tuple[str, ...]) -> bool:
    return tool in named or "*" in named
