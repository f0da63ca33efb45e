"""Finds a person in any stored value, by their contact details, name, words or records, and removes them."""

import json
import re
from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from copy import copy
from itertools import groupby
from operator import itemgetter
from os.path import commonprefix
from typing import Any

from frontdesk.domain.contacts import WITH_AREA_CODE, national_digits
from frontdesk.domain.text import each_string

GAP = "[erased]"
TELLING_BYTES = 16
"""Fewer words than these could be anybody's."""

_QUOTED_CHARACTERS = 40
_BETWEEN_DIGITS = r"[\s().-]{0,3}"
_PERSONAL = {
    *("name", "customer_name", "email", "phone", "contact", "external_id"),
    *("issue_description", "comment", "feedback", "reply"),
}


class Mentions:
    def __init__(
        self,
        contacts: Iterable[str] = (),
        names: Iterable[str] = (),
        words: Iterable[str] = (),
        ids: Mapping[str, set[Any]] | None = None,
    ) -> None:
        """`ids` are those of their records, by the field that holds one, such as `ticket_id`."""
        self._ids = ids or {}
        self._texts: Collection[str] = ()
        phrases = [*filter(_is_full_name, names), *self._ids.get("booking_id", ())]
        # A quotation may be cut short.
        quotes = [said[:_QUOTED_CHARACTERS] for said in words if len(said.encode()) >= TELLING_BYTES]
        # As they read inside JSON that is itself quoted in a text.
        quotes += [json.dumps(each)[1:-1] for each in [*phrases, *quotes] if not each.isascii()]
        patterns = [
            *sorted(set(map(contact_pattern, contacts))),
            *([_any_of(quotes)] if quotes else []),
            *([rf"(?<![a-z0-9]){_any_of(phrases)}(?![a-z0-9])"] if phrases else []),
        ]
        self._pattern = re.compile("|".join(patterns) or "(?!)", re.IGNORECASE)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Mentions) and vars(self) == vars(other)

    def __hash__(self) -> int:
        return hash(self._pattern)

    def with_texts(self, texts: Collection[str]) -> "Mentions":
        """These count too, wherever one is a whole value."""
        wider = copy(self)
        wider._texts = texts
        return wider

    def __call__(self, value: Any) -> bool:
        if isinstance(value, str):
            return value in self._texts or bool(self._pattern.search(value)) or self(_json_in(value))
        if isinstance(value, dict):
            return self._is_their_record(value) or any(map(self, [*value, *value.values()]))
        return isinstance(value, list) and any(map(self, value))

    def blanked(self, value: Any) -> Any:
        """The same JSON value, with a gap for each mention."""
        return each_string(value, lambda text: self._pattern.sub(GAP, text))

    def removed(self, value: Any, *, in_record: bool = False) -> Any:
        """The same JSON value, less each line that shows them and their records in any list.

        Every field stays, with its type, so that what read the value before can still read it.
        """
        if isinstance(value, list):
            kept = (each for each in value if not self._is_their_record(each))
            return [self.removed(each, in_record=in_record) for each in kept]
        if isinstance(value, dict):
            in_record = in_record or self._is_their_record(value)
            return {
                self.blanked(name): GAP
                if in_record and name in _PERSONAL and isinstance(item, str)
                else self.removed(item, in_record=in_record)
                for name, item in value.items()
            }
        if not (isinstance(value, str) and self(value)):
            return value
        if (inner := _json_in(value)) is not None:
            return json.dumps(self.removed(inner), ensure_ascii=False)
        if value in self._texts:
            return GAP
        return "\n".join(GAP if GAP in line else line for line in self.blanked(value).split("\n"))

    def _is_their_record(self, value: Any) -> bool:
        return isinstance(value, dict) and any(
            isinstance(value.get(field), int | str) and value[field] in ids
            for field, ids in self._ids.items()
        )


def contact_pattern(contact: str) -> str:
    """Finds it in any text, however a number is spaced, and with or without its country's code."""
    if "@" in contact:
        return rf"(?<![a-z0-9._+-]){re.escape(contact)}(?![a-z0-9-]|\.[a-z0-9])"
    # The eleventh digit from the end may be a country's code that was written with no +.
    digits = national_digits(contact)[-10:]
    unmarked = r"\d{0,5}" if len(digits) >= WITH_AREA_CODE else "0?"
    lead = rf"(?:\+\d{{1,3}}{_BETWEEN_DIGITS}|\(?(?<![a-z0-9])){unmarked}"
    return rf"{lead}{_BETWEEN_DIGITS.join(digits)}(?![a-z0-9])" if digits else "(?!)"


def _json_in(text: str) -> Any:
    """A tool's result or a model's arguments may be stored as text."""
    if text.startswith(("{", "[")):
        with suppress(ValueError, RecursionError):
            return json.loads(text)
    return None


def _is_full_name(name: str) -> bool:
    """A first name alone, such as May, would be found in threads about other things."""
    return len(name.split()) > 1 or (len(name) > 1 and not re.search("[A-Za-z]", name) and name.isalpha())


def _any_of(texts: Iterable[str]) -> str:
    """However they are spaced. Those that begin alike share a branch, so a thousand are quick too."""

    def branches(rests: list[str]) -> str:
        shared = commonprefix(rests)  # noqa: RUF071
        longer = (rest[len(shared) :] for rest in rests if rest != shared)
        choices = [branches(list(alike)) for _, alike in groupby(longer, itemgetter(0))]
        tail = f"(?:{'|'.join(choices)}){'?' * (shared in rests)}" if choices else ""
        return r"\s+".join(map(re.escape, shared.split(" "))) + tail

    tidy = sorted({" ".join(text.split()) for text in texts} - {""})
    return branches(tidy) if tidy else "(?!)"
