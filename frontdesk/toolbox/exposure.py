"""How far a call that a model chose can be trusted, given what that model has read."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Self

from frontdesk.domain.text import strings_in

_TOKEN = re.compile(r"[!-~]+")
_ADDRESS = re.compile(r"(?i)\b[a-z][a-z0-9+.-]{1,20}://")
_AROUND = "\"'<>()[],.;:!?"


@dataclass(frozen=True)
class Exposure:
    tainted: bool
    """Whether the thread has read text that someone outside it wrote, which may hold instructions."""
    typed: frozenset[str]

    @classmethod
    def of(cls, tainted: bool, messages: Iterable[str]) -> Self:
        tokens = [token for message in messages for token in _TOKEN.findall(message)]
        return cls(
            tainted, frozenset(_plain(form) for each in tokens for form in (each, each.strip(_AROUND)))
        )

    def was_typed(self, args: dict[str, Any]) -> bool:
        """Whether the person typed every word of it. An address with anything added is another address."""
        given = strings_in(args)
        return bool(given) and all(_plain(each) in self.typed for each in given)


def names_an_address(args: dict[str, Any]) -> bool:
    return any(_ADDRESS.match(each.strip()) and not each.startswith("file:") for each in strings_in(args))


def _plain(token: str) -> str:
    return token.removeprefix("https://").removeprefix("http://").removesuffix("/")
