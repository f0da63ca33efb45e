"""Finds the business's location that a file means."""

import re
from collections.abc import Collection

from domain.business import Business
from mcp_servers.importing.words import pattern, plain, squeezed


class Locations:
    def __init__(self, business: Business) -> None:
        self.new: dict[str, str] = {}
        """The names of those to add, by id."""
        self._ids = {place.id for place in business.locations}
        self._business = plain(business.name)
        self._by_name: dict[str, str] = {}
        for spelling in (self._bare, squeezed):
            for place in business.locations:
                names = (place.name, *place.names.values(), place.id)
                self._by_name |= {word: place.id for name in names if (word := spelling(name))}

    def find(self, text: str) -> str | None:
        if text in self._ids:
            return text
        return self._by_name.get(squeezed(text) or text) or self._by_name.get(self._bare(text))

    def add(self, name: str, *, is_id: bool) -> None:
        if self.find(name) is None:
            identifier = name if is_id else new_id(name, self._ids)
            self._ids.add(identifier)
            self.new[self._by_name.setdefault(squeezed(name) or name, identifier)] = name

    def _bare(self, name: str) -> str:
        """`Juniper Café (Riverside shop)` is `riverside`."""
        return pattern("place_kinds").sub("", plain(name).replace(self._business, "")).replace(" ", "")


def new_id(name: str, taken: Collection[str]) -> str:
    stem = re.sub(r"[^\w-]", "-", plain(name))[:58] or "new"
    return next(
        each for each in (stem, *(f"{stem}-{n}" for n in range(2, len(taken) + 3))) if each not in taken
    )
