"""E-mail addresses and phone numbers: what is one, and when two are the same."""

import re

import phonenumbers
from phonenumbers import MatchType

_EMAIL = re.compile(r"[^@\s,;<>]+@[^@\s,;<>.]+(\.[^@\s,;<>.]+)+")
_PHONE = re.compile(r"\+?[\d\s().-]+")
WITH_AREA_CODE = 9
"""A number of fewer digits may be the same as a stranger's in another town."""


def is_email(text: str) -> bool:
    return _EMAIL.fullmatch(text) is not None


def is_phone(text: str) -> bool:
    """A number may come from any country without saying which, so its length is all that can be checked."""
    return _PHONE.fullmatch(text) is not None and 5 <= len(phonenumbers.normalize_digits_only(text)) <= 15


def national_digits(phone: str) -> str:
    """Without the country's code, where a + marks one, and without the 0 that is dialled at home."""
    try:
        return str(phonenumbers.parse(phone).national_number)
    except phonenumbers.NumberParseException:
        return phonenumbers.normalize_digits_only(phone).lstrip("0")


def same_contact(one: str, other: str) -> bool:
    """In either case, however a number is spaced, and with or without its country's code."""
    if "@" in one or "@" in other:
        return one.lower() == other.lower()
    match = phonenumbers.is_number_match(one, other)
    if match == MatchType.SHORT_NSN_MATCH:
        return min(len(national_digits(one)), len(national_digits(other))) >= WITH_AREA_CODE
    return match in (MatchType.NSN_MATCH, MatchType.EXACT_MATCH)
