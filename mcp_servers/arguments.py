"""Argument types that several tools share."""

from datetime import date
from typing import Annotated

from pydantic import AfterValidator, Field

from frontdesk.domain.contacts import is_email, is_phone


def _email(value: str) -> str:
    if not is_email(value):
        raise ValueError(f'"{value}" is not an e-mail address')
    return value


def _phone(value: str) -> str:
    if not is_phone(value):
        raise ValueError(f'"{value}" is not a phone number')
    return value


Number = Annotated[int, Field(ge=1, le=2**31 - 1)]
Count = Annotated[int, Field(ge=1, le=500)]
Name = Annotated[str, Field(min_length=1, max_length=200)]
Words = Annotated[str, Field(min_length=1, max_length=100_000)]
Reply = Annotated[str, Field(min_length=1, max_length=10_000)]
Email = Annotated[str, Field(max_length=254), AfterValidator(_email)]
Phone = Annotated[str, Field(max_length=40), AfterValidator(_phone)]
Day = Annotated[date, Field(ge=date(1970, 1, 2), le=date(2999, 1, 1))]
