"""Turns a row's texts into a record's values, or says what is wrong with one."""

import json
import re
import unicodedata
from collections.abc import Callable
from datetime import datetime
from decimal import Decimal
from typing import Any

from pydantic import BaseModel, TypeAdapter, ValidationError

from frontdesk.domain.business import Feature
from frontdesk.domain.slots import Sentiment
from frontdesk.domain.text import storable
from frontdesk.mcp_servers.arguments import Email, Name, Words
from frontdesk.transfer.importing.conventions import Conventions
from frontdesk.transfer.importing.dates import moment_of
from frontdesk.transfer.importing.fields import Field, Shape, is_ruled_out
from frontdesk.transfer.importing.ratings import STARS, read_rating
from frontdesk.transfer.importing.remarks import Place, Remarks, Unreadable
from frontdesk.transfer.importing.rows import Cells, Row
from frontdesk.transfer.importing.vocabulary import listed, meanings, squeezed

Record = dict[str, Any]
"""By field name. What the row leaves empty is absent."""

_LONGEST: dict[Shape, int] = {
    "name": 200, "label": 2000, "topics": 10_000, "names": 10_000, "words": 100_000, "comments": 2_000_000,
    "features": 10_000,
}  # fmt: skip
_LONGEST_OTHER = 254
_ROUNDED = re.compile(r"\d(\.\d+)?E\+\d+", re.IGNORECASE)
_ERROR = re.compile(r"#(VALUE!|REF!|DIV/0!|NAME\?|NUM!|NULL!|ERROR!|#{4,})")
_PRICE = re.compile(r"[^\d(−-]{0,4}?(\d{1,3}(?:[,. ']\d{3})+|\d{1,7})(?:[.,](\d\d?))?(?![\d.,])[^\d-]{0,12}")


class _Comment(BaseModel):
    comment: Words
    made_by: Name | None = None
    created_at: str | None = None
    shared: bool = False


_EMAIL, _COMMENTS = TypeAdapter(Email), TypeAdapter(list[_Comment])
_TOPICS: TypeAdapter[dict[str, Sentiment | None] | list[str]] = TypeAdapter(
    dict[Name, Sentiment | None] | list[Name]
)
_FEATURES = TypeAdapter(list[Feature])
_NAMES = TypeAdapter(dict[str, Name])


class Values:
    def __init__(self, cells: Cells, conventions: Conventions, remarks: Remarks) -> None:
        self._cells, self._conventions, self._remarks = cells, conventions, remarks
        self._readers: dict[Shape, Callable[[str], Any]] = {
            "id": _id,
            "moment": self._moment,
            "location": lambda text: conventions.locations.find(text) or text,
            "email": _email,
            "phone": _phone,
            "topics": _topics,
            "names": _NAMES.validate_json,
            "comments": self._comments,
            "seats": _seats,
            "price": _price,
            "features": _features,
        }

    def of(self, row: Row) -> Record | None:
        """None for a bad row, once each of its faults has been named."""
        record, is_good = {}, True
        for name, field in self._cells.fields.items():
            if not (text := self._cells.text(row, name)):
                continue
            if name == "created_at":
                text = _with_time(text, self._cells.text(row, "time_of_day"))
            try:
                record[name] = self._value(field, text, row.place)
            except (Unreadable, ValidationError) as error:
                cause = error if isinstance(error, Unreadable) else Unreadable(f"bad_{field.shape}")
                cause.facts |= {"field": name, "value": text}
                self._remarks.problem(cause, row.place)
                is_good = False
        return record if is_good else None

    def _value(self, field: Field, text: str, place: Place) -> Any:
        if len(text) > (most := _LONGEST.get(field.shape, _LONGEST_OTHER)):
            raise Unreadable("too_long", most=most)
        if _ERROR.fullmatch(text) and not self._cells.style.is_export:
            raise Unreadable("error_cell")
        if field.shape == "rating":
            return self._rating(text, place)
        if field.shape == "choice":
            known = meanings(field.choices)
            if (meant := known.get(squeezed(text)) or known.get(squeezed(text).strip("0123456789"))) is None:
                raise Unreadable("bad_choice", known=", ".join(dict.fromkeys(known.values())))
            return meant
        # JSON in a cell can spell characters that the cell itself was cleared of.
        return storable(self._readers.get(field.shape, str)(text))

    def _rating(self, text: str, place: Place) -> int:
        usual = self._conventions.scale
        if (rating := read_rating(text)) is None:
            raise Unreadable("bad_rating", low=min(usual), high=max(usual))
        stars = rating.stars(usual)
        if stars != rating.number or (rating.scale or usual).best != STARS.best:
            self._remarks.tally("rescaled", place, value=text, stars=stars)
        return stars

    def _moment(self, text: str) -> datetime:
        return moment_of(text, self._conventions.order, self._conventions.zone)

    def _comments(self, text: str) -> list[Record]:
        is_list = re.match(r"\[\s*\{", text)
        return [
            each.model_dump() | {"created_at": each.created_at and self._moment(each.created_at)}
            for each in (_COMMENTS.validate_json(text) if is_list else [_Comment(comment=text)])
        ]


def _with_time(day: str, time: str) -> str:
    return f"{day.removesuffix(' 00:00:00')} {time}" if time else day


def _id(text: str) -> str:
    if _ROUNDED.fullmatch(text):
        raise Unreadable("rounded")
    # Shopify puts an apostrophe in front, so that a spreadsheet leaves the figure alone.
    text = text.removeprefix("'") or text
    digits = re.fullmatch(r"#?(\d+)(\.0+)?", text)
    return digits[1] if digits and (digits[2] or text[0] == "#") else text


def _email(text: str) -> str:
    inside = re.fullmatch(r"[^<>]*<(.*)>", text)
    return _EMAIL.validate_python(inside[1] if inside else text.removeprefix("mailto:"))


def _phone(text: str) -> str:
    if _ROUNDED.fullmatch(text):
        raise Unreadable("rounded")
    if sum(map(str.isdigit, text)) < 5 or len(text) > 40:
        raise Unreadable("bad_phone")
    return re.sub(r'^="(.*)"$|^(\d+)\.0$', lambda found: found[1] or found[2], text.removeprefix("'"))


def _topics(text: str) -> dict[str, Sentiment | None]:
    """As `food: negative; service: positive`, or as JSON. With no sentiment, a topic has the entry's."""
    if text[0] in "{[":
        topics = _TOPICS.validate_json(text)
    else:
        pairs = (each.partition(":") for each in re.split("[;；,，|]", text) if each.strip())
        topics = _TOPICS.validate_json(
            json.dumps({name.strip(): side.strip().lower() or None for name, _, side in pairs})
        )
    return topics if isinstance(topics, dict) else dict.fromkeys(topics)


def _features(text: str) -> list[str]:
    if text[0] == "[":
        return _FEATURES.validate_json(text)
    return _FEATURES.validate_python([each.strip() for each in re.split("[;；,，、|]", text) if each.strip()])


def _seats(text: str) -> int:
    found = re.fullmatch(r"(\d{1,5})(?:[.,]0{1,2})?(?![\d.,-])(\D*)", unicodedata.normalize("NFKC", text))
    if not found or not int(found[1]) or (found[2] and squeezed(found[2]) not in listed("seat_units")):
        raise Unreadable("bad_seats")
    return int(found[1])


def _price(text: str) -> Decimal:
    if re.fullmatch(r"\d(\.\d+)?[eE][+-]?0?\d", text):
        text = f"{Decimal(text).normalize():f}"
    found = _PRICE.fullmatch(unicodedata.normalize("NFKC", text))
    if not found or is_ruled_out(text, "price_per_hour"):
        raise Unreadable("bad_price")
    # 1.234 is a thousand in Berlin and one in Boston.
    if re.fullmatch(r"\d+\.\d{3}", found[1]) and not found[2]:
        raise Unreadable("bad_price")
    return Decimal(f"{re.sub(r'[^0-9]', '', found[1])}.{found[2] or 0}")
