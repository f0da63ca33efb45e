"""Days, clock times, lengths and periods, as people write them."""

from frontdesk.understanding.times.merging import merge
from frontdesk.understanding.times.reading import day_in_week, listed_days, read_when
from frontdesk.understanding.times.resolving import Span, resolve, when_of

__all__ = ["Span", "day_in_week", "listed_days", "merge", "read_when", "resolve", "when_of"]
