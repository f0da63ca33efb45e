"""Tells a real change in a share from chance."""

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
    from scipy.stats import fisher_exact

    return float(fisher_exact([[hits, size - hits] for hits, size in (one, other)]).pvalue)
