"""Tells a real change in a share from chance."""

from math import exp, lgamma
from typing import Literal

Trend = Literal["better", "worse", "steady", "too_few"]
"""`steady` is a difference that chance explains."""

Share = tuple[int, int]
"""So many, out of so many."""

_FEWEST = 10
_CHANCE = 0.05


def trend(now: Share, before: Share, *, more_is_better: bool = False, tests: int = 1) -> Trend:
    """`tests` is how many shares are looked at together: among eight, one often moves by chance."""
    if min(now[1], before[1]) < _FEWEST:
        return "too_few"
    if fisher(now, before) >= _CHANCE / max(tests, 1):
        return "steady"
    rose = now[0] * before[1] > before[0] * now[1]
    return "better" if rose == more_is_better else "worse"


def fisher(one: Share, other: Share) -> float:
    """The two-sided p of Fisher's exact test, which holds for small counts too."""
    (seen, size), hits, other_size = one, one[0] + other[0], other[1]
    ways = _log_choose(size + other_size, hits)

    def chance(count: int) -> float:
        return exp(_log_choose(size, count) + _log_choose(other_size, hits - count) - ways)

    limit = chance(seen) * (1 + 1e-7)
    chances = map(chance, range(max(0, hits - other_size), min(size, hits) + 1))
    return min(sum(each for each in chances if each <= limit), 1.0)


def _log_choose(size: int, count: int) -> float:
    return lgamma(size + 1) - lgamma(count + 1) - lgamma(size - count + 1)
