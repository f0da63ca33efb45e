"""A question about feedback, as filters and comparisons."""

from datetime import date
from typing import Literal

from pydantic import BaseModel

from frontdesk.domain.slots import Period, Sentiment
from frontdesk.understanding.grammar import Grammar

INQUIRIES = Grammar("inquiries")

EARLIEST = date(1970, 1, 2)
"""The first day of a period that has no start."""


class Ranking(BaseModel, frozen=True):
    """Which end of which figure is asked for."""

    by: Literal["rating", "negative", "positive", "count"]
    least: bool = False
    as_share: bool = False


class Inquiry(BaseModel, frozen=True):
    period: Period | None = None
    against: Period | None = None
    all_time: bool = False
    locations: tuple[str, ...] = ()
    """One is a filter; more are compared."""
    unknown_place: str | None = None
    topic: str | None = None
    about: str | None = None
    sentiment: Sentiment | None = None
    min_rating: int | None = None
    max_rating: int | None = None
    view: Literal["", "count", "trend", "list"] = ""
    """The plain view is the whole analysis."""
    compares: bool = False
    ranking: Ranking | None = None
    limit: int | None = None
    """How many entries to list."""
    unapplied: tuple[str, ...] = ()
    """Words that ask for a filter which there is not. The reply owns up to them."""
