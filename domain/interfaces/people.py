"""One person, as export and erasure see them."""

import re
from collections.abc import Iterable, Mapping
from typing import Any, Protocol

from pydantic import BaseModel, Field

from domain.errors import Invalid

_EMAIL = re.compile(r"[^@\s]+@[^@\s]+\.[^@\s]+")
_PHONE = re.compile(r"\+?[\d\s().-]+", re.ASCII)
_BETWEEN_DIGITS = r"[\s().-]{0,3}"
_NATIONAL_DIGITS = 10
# A quotation may be cut short, and fewer bytes than these could be anybody's.
_QUOTED_CHARACTERS, _TELLING_BYTES = 40, 16


class Match(BaseModel):
    person: str = Field(examples=["customer:2"])
    name: str | None


class Holdings(BaseModel):
    """All that is held on a person."""

    people: list[str] = Field(description="The customer and the visitors that this covers.")
    records: dict[str, list[dict[str, Any]]] = Field(description="By table.")
    threads: list[dict[str, Any]]
    staff_threads: list[str] = Field(description="Those that showed the person. They show other people too.")


class Erasure(BaseModel):
    people: list[str] = Field(description="The customer and the visitors that this covered.")
    records: dict[str, int] = Field(description="How many were erased, by table.")
    threads: int
    staff_threads: int = Field(description="Staff's threads that showed the person, each erased whole.")
    same_contact: list[str] = Field(description="Others who gave the customer's contact details. They stay.")
    same_name: dict[str, int] = Field(description="Records that bear the name but nothing surer. They stay.")
    scrubbed: bool = Field(description="False if SQLite's files could not be cleared of old bytes.")


class Registry(Protocol):
    """What the API is handed, since it may not reach the business's records itself."""

    async def find(self, contact: str) -> list[Match]: ...

    async def export(self, person: str) -> Holdings: ...

    async def erase(self, person: str) -> Erasure: ...


class Traces:
    """Tells whether a stored value shows the person: by a record's id, a contact, a name or their words."""

    def __init__(
        self,
        contacts: Iterable[str] = (),
        names: Iterable[str] = (),
        words: Iterable[str] = (),
        ids: Mapping[str, set[Any]] | None = None,
    ) -> None:
        patterns = [
            *filter(None, map(contact_pattern, contacts)),
            *(_alone(_spaced(name)) for name in names if _is_full_name(name)),
            *(_spaced(said[:_QUOTED_CHARACTERS]) for said in words if len(said.encode()) >= _TELLING_BYTES),
        ]
        self._pattern = re.compile("|".join(set(patterns)) or "(?!)", re.IGNORECASE)
        self._ids = ids or {}

    def __call__(self, value: Any) -> bool:
        if isinstance(value, str):
            return self._pattern.search(value) is not None
        if isinstance(value, Mapping):
            return any(self._is_id(name, item) or self(item) for name, item in value.items())
        return isinstance(value, list) and any(map(self, value))

    def _is_id(self, name: str, value: Any) -> bool:
        return isinstance(value, int | str) and value in self._ids.get(name, ())


def require_contact(contact: str) -> str:
    if contact_pattern(contact) is None:
        raise Invalid(f'"{contact}" is neither an e-mail address nor a phone number.', "bad_contact")
    return contact.strip()


def contact_pattern(contact: str) -> str | None:
    """Finds it in any text, however a number is spaced, and with or without its country's code."""
    contact = contact.strip()
    if _EMAIL.fullmatch(contact):
        return rf"(?<![a-z0-9._+-]){re.escape(contact)}(?![a-z0-9-]|\.[a-z0-9])"
    digits = re.sub(r"\D", "", contact).lstrip("0")
    if not _PHONE.fullmatch(contact) or not 5 <= len(digits) <= 15:
        return None
    tail = [*digits[-_NATIONAL_DIGITS:]]
    if len(tail) == _NATIONAL_DIGITS:
        # At home, a 0 may stand where the country's code ends.
        tail[0] = f"[0{tail[0]}]"
    number = _BETWEEN_DIGITS.join(tail)
    return _alone(f"0*{number}") if len(tail) < _NATIONAL_DIGITS - 1 else f"{number}(?![a-z0-9])"


def _is_full_name(name: str) -> bool:
    """A first name alone, such as May, would be found in threads about other things."""
    return len(name.split()) > 1 or (len(name) > 1 and not re.search("[A-Za-z]", name) and name.isalpha())


def _spaced(text: str) -> str:
    return r"\s+".join(map(re.escape, text.split())) or "(?!)"


def _alone(pattern: str) -> str:
    # Not \b, since Chinese puts no space around a word.
    return rf"(?<![a-z0-9]){pattern}(?![a-z0-9])"
