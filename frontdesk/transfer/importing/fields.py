"""What a column can be taken for, named as the tools' arguments are, and how well a header names each."""

import re
import unicodedata
from dataclasses import dataclass
from enum import IntEnum
from functools import cache
from typing import Literal

from frontdesk.transfer.importing.vocabulary import listed, pattern, plain, squeezed
from frontdesk.transfer.interface import ImportKind

Shape = Literal[
    "words", "name", "label", "id", "rating", "moment", "clock", "location", "choice",
    "email", "phone", "topics", "names", "comments", "seats", "price", "features",
]  # fmt: skip
_NUMBERING = re.compile(r"^\s*(Q\s*)?\d+\s*[.、):]\s*|^Q\d+\s+", re.IGNORECASE)
_ASIDE = re.compile(r"\([^()]*\)|\[[^\[\]]*\]|【[^【】]*】|\s\d+\s*[-–~]\s*\d+\s*$")
_LONGEST = 400


@dataclass(frozen=True)
class Field:
    name: str
    shape: Shape
    called: str = ""
    """Its key under `headers` in the vocabulary, if that is not its name."""
    choices: str = ""
    """The vocabulary's table of the values that it can have."""
    required: bool = False
    telling: bool = False
    """A file with this column is probably of this kind."""
    exported: bool = True

    @property
    def words(self) -> str:
        return self.called or self.name


NAME_PARTS = ("first_name", "last_name", "name", "company")
"""The keys in the vocabulary of the columns that can give somebody's name."""

_WHEN = (Field("created_at", "moment"), Field("time_of_day", "clock", exported=False))

FIELDS: dict[ImportKind, tuple[Field, ...]] = {
    "feedback": (
        Field("feedback_id", "id", telling=True),
        Field("customer_name", "name", "name"),
        Field("feedback", "words", required=True, telling=True),
        Field("rating", "rating", telling=True),
        Field("sentiment", "choice", choices="sentiment", telling=True),
        Field("topics", "topics"),
        Field("location", "location"),
        Field("status", "choice", choices="feedback_status"),
        Field("contact", "label"),
        Field("reply", "words"),
        Field("customer_id", "id"),
        Field("account_name", "label"),
        *_WHEN,
    ),
    "customers": (
        Field("customer_id", "id", "own_customer_id"),
        Field("name", "name", required=True),
        Field("email", "email", telling=True),
        Field("phone", "phone", telling=True),
        Field("account_status", "choice", choices="account_status", telling=True),
        Field("external_id", "id", telling=True),
        *_WHEN,
    ),
    "tickets": (
        Field("ticket_id", "id", telling=True),
        Field("customer_id", "id"),
        Field("customer_name", "name", "name"),
        Field("issue_description", "words", required=True, telling=True),
        Field("priority_level", "choice", choices="priority_level", telling=True),
        Field("status", "choice", choices="ticket_status", telling=True),
        Field("assignee", "label", telling=True),
        Field("location", "location"),
        Field("email", "email", exported=False),
        Field("contact", "label"),
        Field("comments", "comments"),
        *_WHEN,
    ),
    "rooms": (
        Field("room_id", "id", telling=True),
        Field("name", "label", "room_name", required=True),
        Field("names", "names"),
        Field("location", "location"),
        Field("seats", "seats", required=True, telling=True),
        Field("price_per_hour", "price", telling=True),
        Field("features", "features"),
    ),
}


def exported(kind: ImportKind) -> list[str]:
    return [field.name for field in FIELDS[kind] if field.exported]


class Likeness(IntEnum):
    NONE = 0
    HINT = 1
    PART = 2
    NAME = 3


def likeness(header: str, words: str) -> Likeness:
    """`words` is a key under `headers` in the vocabulary."""
    # "Price (per day)" has the name of the hourly price, and is something else.
    if rank(header, words) is not None and not (words == "price_per_hour" and is_ruled_out(header, words)):
        return Likeness.NAME
    text = plain(header[:_LONGEST])
    # "Any comments on the date of your visit?" is no date, whatever words it has.
    if is_ruled_out(header, words) and not (words == "feedback" and _is_open_question(header)):
        return Likeness.NONE
    if pattern("headers", words, "parts").search(text):
        return Likeness.PART
    is_hint = pattern("headers", words, "hints").search(text) or (words == "feedback" and is_question(header))
    return Likeness.HINT if is_hint else Likeness.NONE


def rank(header: str, words: str) -> int | None:
    """Where the header stands among the field's names; the lower, the likelier."""
    names = listed("headers", words, "names")
    return next((names[each] for each in _spellings(header) if each in names), None)


def is_ruled_out(header: str, words: str) -> bool:
    return bool(pattern("headers", words, "unless").search(plain(header[:_LONGEST])))


def is_question(header: str) -> bool:
    return any(mark in header for mark in "?？") or bool(
        pattern("questions").search(plain(header[:_LONGEST]))
    )


def names_a_field(cell: str) -> bool:
    return len(cell) < 60 and not _all_names().isdisjoint(_spellings(cell))


def find_column(headers: list[str], given: str) -> int | None:
    """By its header, by a start or a part that only one header has, or by its number."""
    given, word = given.strip(), squeezed(given)
    if not word:
        return None
    if given in headers:
        return headers.index(given)
    number = re.fullmatch(r"(#?)(\d{1,5})", given)
    if not (number and number[1]):
        for found in (
            [column for column, each in enumerate(headers) if squeezed(each) == word],
            [
                column
                for column, each in enumerate(headers)
                if f"{plain(each)} ".startswith(f"{plain(given)} ")
            ],
            [column for column, each in enumerate(headers) if word in squeezed(each) and not number],
        ):
            if len(found) == 1:
                return found[0]
    return int(number[2]) - 1 if number and 0 < int(number[2]) <= len(headers) else None


def _is_open_question(header: str) -> bool:
    text = plain(header[:_LONGEST])
    return len(text.split()) > 5 and bool(pattern("headers", "feedback", "parts").search(text))


def _spellings(header: str) -> tuple[str, str]:
    header = _NUMBERING.sub("", unicodedata.normalize("NFKC", header[:_LONGEST]))
    return squeezed(header), squeezed(_ASIDE.sub("", header))


@cache
def _all_names() -> frozenset[str]:
    keys = {field.words for fields in FIELDS.values() for field in fields} | {"first_name", "last_name"}
    return frozenset(name for key in keys for name in listed("headers", key, "names"))
