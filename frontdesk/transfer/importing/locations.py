"""Finds the business's location that a file means."""

import re
from collections.abc import Callable, Collection

from frontdesk.domain.business import Business
from frontdesk.transfer.importing.words import pattern, plain, squeezed


class Locations:
    def __init__(self, business: Business) -> None:
        self.new: dict[str, str] = {}
        """The names of those to add, by id."""
        self._ids = {place.id for place in business.locations}
        self._business = plain(business.name)
        self._added: dict[str, str] = {}
        self._spellings: list[tuple[Callable[[str], str], dict[str, set[str]]]] = []
        for spelling in (str.casefold, squeezed, self._bare):
            ids: dict[str, set[str]] = {}
            for place in business.locations:
                for word in filter(None, map(spelling, (place.name, *place.names.values(), place.id))):
                    ids.setdefault(word, set()).add(place.id)
            self._spellings.append((spelling, ids))

    def find(self, text: str) -> str | None:
        """By the closest spelling that fits any. None if that fits several."""
        if text in self._ids:
            return text
        fitting = self.fitting(text)
        return min(fitting) if len(fitting) == 1 else self._added.get(squeezed(text) or text)

    def fitting(self, text: str) -> set[str]:
        return next((found for spelling, ids in self._spellings if (found := ids.get(spelling(text)))), set())

    def add(self, name: str, *, is_id: bool) -> None:
        if self.find(name) is None:
            identifier = name if is_id else new_id(name, self._ids)
            self._ids.add(identifier)
            self._added[squeezed(name) or name], self.new[identifier] = identifier, name

    def _bare(self, name: str) -> str:
        """`Juniper Café (Riverside shop)` is `riverside`."""
        return pattern("place_kinds").sub("", plain(name).replace(self._business, "")).replace(" ", "")


def new_id(name: str, taken: Collection[str]) -> str:
    stem = re.sub(r"[^\w-]", "-", plain(name))[:58] or "new"
    return next(
        each for each in (stem, *(f"{stem}-{n}" for n in range(2, len(taken) + 3))) if each not in taken
    )
