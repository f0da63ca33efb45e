"""The keys of private links. Only a key's digest is kept with what it opens."""

import hashlib
import re
import secrets
from typing import Any

from frontdesk.domain.text import each_string

# Consonants alone: no mail program cuts the link short, and no word or figure turns up in it.
_LETTERS = "bcdfghjklmnpqrstvwxz"
_LENGTH = 32
_KEY = re.compile(f"(?<![a-z])[{_LETTERS}]{{{_LENGTH}}}(?![a-z])")


def new_link_key() -> str:
    return "".join(secrets.choice(_LETTERS) for _ in range(_LENGTH))


def without_link_keys(value: Any) -> Any:
    """The same JSON value, fit for anyone but the guest whose link it may hold."""
    return each_string(value, lambda text: _KEY.sub("[secret]", text))


def digest_of(key: str) -> str:
    # A key has 138 random bits, so a fast hash is as safe as a slow one.
    return hashlib.sha256(key.strip().encode(errors="replace")).hexdigest()


def booking_link(public_url: str, key: str) -> str:
    """A browser never sends what follows the #, so no server or proxy can log it."""
    return f"{public_url}/booking#key={key}"


def sign_in_link(public_url: str, key: str) -> str:
    return f"{public_url}/#sign-in={key}"
