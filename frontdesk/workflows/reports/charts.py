"""Where the marks of a report's charts go. The template draws them."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from math import ceil

from frontdesk.domain.records.figures import Point

_LEFT, _RIGHT, _TOP, _BOTTOM = 8.0, 332.0, 20.0, 140.0
_INSET = 22.0


@dataclass(frozen=True)
class Column:
    point: Point
    centre: float
    top: float
    blocks: list[tuple[str, float, float]]
    """Each feeling with its top and its height."""
    is_current: bool


@dataclass(frozen=True)
class Columns:
    columns: list[Column]
    width: float


@dataclass(frozen=True)
class Dot:
    first_day: date
    negative: int
    count: int
    x: float
    y: float


@dataclass(frozen=True)
class Line:
    dots: list[Dot]
    runs: list[str]
    """Each stretch of weeks that had feedback, as a polyline's points. A silent week is no 0%."""


def columns(days: Sequence[Point], current_from: date) -> Columns:
    step = (_RIGHT - _LEFT) / len(days)
    unit = (_BOTTOM - _TOP) / max(1, *(each.count for each in days))
    drawn = []
    for number, day in enumerate(days):
        top, blocks = _BOTTOM, []
        for feeling, count in (
            ("negative", day.negative),
            ("neutral", day.neutral),
            ("positive", day.positive),
        ):
            top -= count * unit
            blocks += [(feeling, round(top, 1), round(count * unit, 1))] if count else []
        centre = round(_LEFT + step * (number + 0.5), 1)
        drawn.append(Column(day, centre, round(top, 1), blocks, day.first_day >= current_from))
    return Columns(drawn, round(step * 0.7, 1))


def line(days: Sequence[Point]) -> Line:
    """The negative share of each seven days."""
    weeks = [days[start : start + 7] for start in range(0, len(days), 7)]
    shares = [(sum(day.negative for day in week), sum(day.count for day in week)) for week in weeks]
    ceiling = max(0.2, ceil(max(part / whole if whole else 0 for part, whole in shares) * 10) / 10)
    step = (_RIGHT - _LEFT - 2 * _INSET) / max(len(weeks) - 1, 1)
    dots, runs = [], [""]
    for number, (week, (part, whole)) in enumerate(zip(weeks, shares, strict=True)):
        x = round(_LEFT + _INSET + step * number, 1)
        y = round(_BOTTOM - (part / whole if whole else 0) / ceiling * (_BOTTOM - _TOP), 1)
        dots.append(Dot(week[0].first_day, part, whole, x, y))
        runs[-1:] = [f"{runs[-1]} {x},{y}".strip()] if whole else [runs[-1], ""]
    return Line(dots, [run for run in runs if run])
