"""Whether a column's values bear out its header."""

import re
from collections.abc import Callable, Sequence

from frontdesk.transfer.importing.dates import is_clock, is_date, read_date
from frontdesk.transfer.importing.fields import Field
from frontdesk.transfer.importing.ratings import read_rating
from frontdesk.transfer.importing.words import listed, meanings, squeezed

_NOT_WORDS = re.compile(r'[\d\s.,/:%+-]+|https?://\S+|\[\{".*\}\]')
"""Figures, a link, or a JSON list of objects."""
_WORD = re.compile(r"[\u3400-\u9fff]{1,2}|\b[^\W\d_]+\b")


def fits(field: Field, values: Sequence[str], *, is_named: bool) -> bool:
    """A column that has the field's very name gets the benefit of the doubt: its odd values are bad rows."""
    if not values:
        return is_named
    if field.shape == "words":
        # Many answer "Anything else?" with a bare no.
        answers = [each for each in values if not _is_flag(each)]
        is_text = _share(answers, lambda each: not _NOT_WORDS.fullmatch(each)) > (0 if is_named else 0.5)
        return is_text and _share(values, _is_star) < 0.9
    if field.shape == "rating":
        is_flag = all(each in ("0", "1") or _is_flag(each) for each in values) and set(values) != {"1"}
        is_rated = _share(values, lambda each: read_rating(each[:80]) is not None) >= 0.5
        return not (is_flag and len(values) > 2) and (is_rated or (is_named and not is_prose(values)))
    if field.shape == "moment":
        return _share(values, is_clock) < 0.5 if is_named else _share(values, _may_be_date) >= 0.8
    if field.shape == "clock":
        return _share(values, is_clock) >= 0.5
    if field.choices in ("sentiment", "feedback_status"):
        return _share(values, lambda each: squeezed(each[:80]) in meanings(field.choices)) >= 0.8
    if field.shape in ("name", "phone", "email", "seats", "price") and not is_named:
        return _share(values, _is_flag) < 0.5 and (field.shape != "email" or is_addresses(values))
    return True


def is_prose(values: Sequence[str]) -> bool:
    """Sentences that people wrote, and not picks from a list."""
    values = [each for each in values if not _is_flag(each)]
    lengths = [len(_WORD.findall(each[:400])) for each in values]
    return bool(values) and sum(lengths) >= 3 * len(values) and len(set(values)) > len(values) / 2


def is_dates(values: Sequence[str]) -> bool:
    return _share(values, is_date) >= 0.9


def is_addresses(values: Sequence[str]) -> bool:
    return _share(values, lambda each: "@" in each and " " not in each) >= 0.6


def is_verdicts(values: Sequence[str]) -> bool:
    """Ratings beyond doubt, such as "4/5" or "Very satisfied"."""
    ratings = [read_rating(each[:80]) for each in values if not each.endswith("%")]
    return bool(ratings) and all(each and each.scale and each.scale.best in (5, 10) for each in ratings)


def is_scores(values: Sequence[str]) -> bool:
    is_small = _share(values, lambda each: each.isdecimal() and len(each) < 3 and int(each) <= 10) == 1
    return is_small and 1 < len(set(values)) < len(values) and set(values) != {"0", "1"}


def is_picks(values: Sequence[str]) -> bool:
    """From a short list, as Mr and Ms are."""
    return len(set(values)) <= len(values) / 2 or all(
        len(each.encode(errors="replace")) <= 4 for each in values
    )


UNMISTAKABLE = {"moment": is_dates, "email": is_addresses, "rating": is_verdicts}
"""Shapes that a column can be known by, whatever its header."""


def _share(values: Sequence[str], test: Callable[[str], bool]) -> float:
    return sum(map(test, values)) / max(len(values), 1)


def _is_flag(text: str) -> bool:
    return len(text) < 6 and squeezed(text) in listed("flags")


def _is_star(text: str) -> bool:
    return len(text) < 12 and squeezed(text) not in meanings("verdicts") and read_rating(text) is not None


def _may_be_date(text: str) -> bool:
    return bool(read_date(text[:80]).readings)
