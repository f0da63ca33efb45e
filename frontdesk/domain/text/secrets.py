"""Keeps keys and tokens out of text that is logged or stored."""

import re
from collections.abc import Iterable
from typing import Any

from frontdesk.domain.text import each_string

_LINK_KEY = r"(?:(?<=#key=)|(?<=#sign-in=))[a-z]{32}\b"
_OUR_OWN = _LINK_KEY + r"|\bfd_[\w-]{43}|\beyJ[\w-]{10,500}\.eyJ[\w-]{10,2000}\.[\w-]{20,}"
# A shorter value, such as the key "none" of a local model, is more likely a word than a secret.
_SHORTEST = 8


class Secrets:
    def __init__(self, values: Iterable[str | None] = ()) -> None:
        known = sorted(
            (value for value in values if value and len(value) >= _SHORTEST), key=len, reverse=True
        )
        self.values = known
        self._pattern = re.compile("|".join([*map(re.escape, known), _OUR_OWN]), re.ASCII)

    def hide(self, text: str) -> str:
        return self._pattern.sub("[secret]", text)

    def hide_in(self, value: Any) -> Any:
        """Throughout a JSON value."""
        return each_string(value, self.hide)
