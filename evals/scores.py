"""A measured figure, and the items that it is measured on."""

import json
import random
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal, Self, TypeVar

Split = Literal["tune", "report"]
"""Look at misses only in `tune`; publish only `report`."""
Item = dict[str, Any]
T = TypeVar("T")

CASES = Path(__file__).parent / "cases"


@dataclass(frozen=True)
class Score:
    measure: str
    set_name: str
    size: int
    value: float
    """A share from 0 to 1, as is the target."""
    target: float | None = None
    lower_is_better: bool = False
    misses: list[str] = field(default_factory=list)

    @classmethod
    def right(
        cls, measure: str, set_name: str, size: int, misses: list[str], target: float | None = None
    ) -> Self:
        """The share of the items that were not missed."""
        return cls(measure, set_name, size, 1 - len(misses) / max(size, 1), target, False, misses)

    @classmethod
    def wrong(
        cls, measure: str, set_name: str, size: int, misses: list[str], target: float | None = None
    ) -> Self:
        """The share that were."""
        return cls(measure, set_name, size, len(misses) / max(size, 1), target, True, misses)

    @property
    def met(self) -> bool:
        """True also when there is no target."""
        if self.target is None:
            return True
        return self.value <= self.target if self.lower_is_better else self.value >= self.target


def read_items(path: Path, split: Split, sample: int | None = None) -> list[Item]:
    """Half of a JSON lines file: `tune` is the even lines, counted from 0, and `report` the odd ones."""
    with path.open(encoding="utf-8") as file:
        half = list(file)[0 if split == "tune" else 1 :: 2]
    return sampled([json.loads(line) for line in half if line.strip()], sample)


def sampled(items: list[T], sample: int | None) -> list[T]:
    """The same ones on every run."""
    if sample is None or sample >= len(items):
        return items
    return [items[row] for row in sorted(random.Random(0).sample(range(len(items)), sample))]
