"""Finds a person in stored text: by their contact details, their name or their words."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

from frontdesk.domain.errors import Invalid

_EMAIL = re.compile(r"[^@\s]+@[^@\s]+\.[^@\s]+")
_PHONE = re.compile(r"\+?[\d\s().-]+", re.ASCII)
_BETWEEN_DIGITS = r"[\s().-]{0,3}"
_NATIONAL_DIGITS = 10
# A quotation may be cut short, and fewer bytes than these could be anybody's.
_QUOTED_CHARACTERS, _TELLING_BYTES = 40, 16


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
