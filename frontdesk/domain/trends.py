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
    """The two-sided p of Fisher's exact test, which holds for small counts too. SciPy's takes 70 MB."""
    hits, size = one[0] + other[0], one[1] + other[1]

    def chance(own: int) -> float:
        return exp(_log_ways(one[1], own) + _log_ways(other[1], hits - own) - _log_ways(size, hits))

    seen = chance(one[0]) * (1 + 1e-7)  # Rounding must not part two tables that are equally likely.
    possible = map(chance, range(max(hits - other[1], 0), min(hits, one[1]) + 1))
    return min(sum(each for each in possible if each <= seen), 1)


def _log_ways(size: int, chosen: int) -> float:
    return lgamma(size + 1) - lgamma(chosen + 1) - lgamma(size - chosen + 1)
