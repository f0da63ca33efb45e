"""Days, clock times, lengths and periods, as people write them."""

from language.times.merging import merge
from language.times.reading import day_in_week, read_when
from language.times.resolving import Span, resolve

__all__ = ["Span", "day_in_week", "merge", "read_when", "resolve"]
