"""Reads a rating, however it is spelt, and brings other scales to one to five."""

import math
import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

from frontdesk.transfer.importing.remarks import Unreadable
from frontdesk.transfer.importing.vocabulary import listed, meanings, pattern, plain, squeezed

_FIGURE = r"\d{1,3}(?:[.,]\d+)?"
_OUT_OF = re.compile(rf"({_FIGURE})\D{{0,8}}?(?:/|out of|of|满分|滿分) ?(\d{{1,3}})(?:\.0)?\D*")
_LEADING = re.compile(rf"(?:rated |rating:? )?\+?({_FIGURE}(?:e[+-]?0+)?)(\D*)")
_RANGE = re.compile(
    r"(?<![\d.])([01])\s*(?:[^\d]{0,30}?)(?:-|–|~|to|到|至|,|，|and|=|\))[^\d]{0,30}?(100|10|[3-9])(?!\d)"
)
_TOP = re.compile(r"(?:out of|/|满分|滿分) ?(100|10|[3-9])(?!\d)|(100|10)分制|(十)分制")
_FULL, _EMPTY = "★⭐🌟*", "☆✩"


class Scale(NamedTuple):
    worst: int
    best: int

    def __str__(self) -> str:
        return f"{self.worst}-{self.best}"

    def holds(self, number: float) -> bool:
        return min(self) <= number <= max(self)


STARS = Scale(1, 5)


class Rating(NamedTuple):
    number: float
    scale: Scale | None = None
    """If the cell itself gives it, as "8/10" and "Excellent" do."""

    def stars(self, usual: Scale) -> int:
        worst, best = scale = self.scale or usual
        if not scale.holds(self.number):
            raise Unreadable("bad_rating", low=min(scale), high=max(scale))
        # Nought out of ten is still one star, and eight is four on either scale.
        share = (
            self.number / best * 5
            if worst == 0 and best >= 5
            else 1 + 4 * (self.number - worst) / (best - worst)
        )
        return max(1, math.floor(share + 0.5))


def scale_of(text: str) -> Scale:
    found = re.fullmatch(r"\s*(?:(\d{1,3})\s*(?:-|–|\.\.|to|~)\s*)?(\d{1,3})\s*", text)
    if not found or int(found[1] or 1) == int(found[2]):
        raise Unreadable("bad_option", option="scale", value=text, form="1-10, 0-100, 5-1")
    return Scale(int(found[1] or 1), int(found[2]))


def scale_in(header: str) -> Scale | None:
    """As in "Score (0-10)", "Rating out of 10" or "Rating (1 = best, 5 = worst)"."""
    text = unicodedata.normalize("NFKC", header).lower()
    if found := _RANGE.search(text):
        low, high = int(found[1]), int(found[2])
        labels = re.findall(rf"(?<!\d){low}(?!\d)([^\d,;]*)", text)
        is_reversed = any(pattern("best").search(plain(label)) for label in labels)
        return Scale(high, low) if is_reversed else Scale(low, high)
    if found := _TOP.search(text):
        top = int(found[1] or found[2] or 10)
        return Scale(0 if top >= 10 else 1, top)
    return Scale(0, 10) if pattern("recommendation").search(plain(header)) else None


@lru_cache(1024)
def read_rating(cell: str) -> Rating | None:
    text = " ".join(unicodedata.normalize("NFKC", cell).lower().replace("\ufe0f", "").split())
    if (signs := text.replace(" ", "")) and not signs.strip(_FULL + _EMPTY):
        full = sum(map(signs.count, _FULL))
        # Hollow stars alone are how some people write them.
        return Rating(
            full or (len(signs) if len(signs) < 5 else 0), Scale(0, 10) if len(signs) == 10 else STARS
        )
    if found := _OUT_OF.fullmatch(text):
        top = int(found[2])
        return Rating(_number(found[1]), Scale(0 if top >= 5 else 1, top)) if top > 1 else None
    if found := _LEADING.fullmatch(text):
        half = 0.5 * ("半" in found[2])
        return Rating(_number(found[1]) + half, Scale(0, 100) if found[2].strip() == "%" else None)
    word = squeezed(text)
    if word in meanings("verdicts"):
        return Rating(int(meanings("verdicts")[word]), STARS)
    for name, number in meanings("numbers").items():
        rest = word.removeprefix(name).removesuffix("好评")
        if word.startswith(name) and (not rest or rest.removesuffix("半") in listed("stars")):
            return Rating(int(number) + 0.5 * rest.endswith("半"))
    return None


def _number(text: str) -> float:
    return float(text.replace(",", "."))
