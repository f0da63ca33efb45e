"""What an import has to say: notes, and problems that stop it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from frontdesk import locales
from frontdesk.domain.text import storable
from frontdesk.transfer.interface import Choice, ImportReport, Remark

_MOST_PROBLEMS, _MOST_LINES, _LONGEST_QUOTE = 100, 5, 60


class Place(NamedTuple):
    line: int
    sheet: str | None = None


class Unreadable(Exception):
    """`code` is a key of messages/<language>.toml, and `facts` fill its holes."""

    def __init__(
        self, code: str, place: Place | None = None, choices: Sequence[Choice] = (), **facts: object
    ) -> None:
        self.code, self.place, self.choices, self.facts = code, place, choices, facts


@dataclass
class _Tally:
    facts: dict[str, object]
    count: int = 0
    lines: list[int] = field(default_factory=list)


class Remarks:
    def __init__(self, report: ImportReport, language: str) -> None:
        self._report, self._messages = report, locales.table("import_messages.toml", language)
        self.language = language
        self._tallies: dict[str, _Tally] = {}

    @property
    def has_problems(self) -> bool:
        return self._report.problem_count > 0

    def label(self, name: str) -> str:
        return str(self._messages["labels"][name])

    def note(self, code: str, choices: Sequence[Choice] = (), /, **facts: object) -> None:
        self._report.notes.append(self._worded(code, facts, None, choices))

    def tally(self, code: str, place: Place, **facts: object) -> None:
        """A note about many rows. It is worded at the end, with their count and first lines."""
        tally = self._tallies.setdefault(code, _Tally(facts))
        tally.count += 1
        if tally.count <= _MOST_LINES:
            tally.lines.append(place.line)

    def problem(self, cause: Unreadable, place: Place | None = None) -> None:
        self._report.problem_count += 1
        if self._report.problem_count <= _MOST_PROBLEMS:
            worded = self._worded(cause.code, cause.facts, cause.place or place, cause.choices)
            self._report.problems.append(worded)

    def finish(self) -> None:
        self._report.problems.sort(key=lambda each: (each.sheet or "", each.line or 0))
        for code, tally in self._tallies.items():
            first = ", ".join(map(str, tally.lines)) + ("…" if tally.count > _MOST_LINES else "")
            lines = self.label("line" if tally.count == 1 else "lines").format(count=tally.count, first=first)
            self.note(code, **tally.facts, lines=lines)

    def _worded(
        self, code: str, facts: dict[str, object], place: Place | None, choices: Sequence[Choice]
    ) -> Remark:
        shown = {
            name: shortened(str(fact), 300 if name != "value" else _LONGEST_QUOTE)
            for name, fact in facts.items()
        }
        advice = self._messages["advice"].get(code)
        return Remark(
            code=code,
            text=self._messages["remarks"][code].format_map(shown),
            advice=advice and advice.format_map(shown),
            choices=list(choices),
            **place._asdict() if place else {},
        )


def shortened(text: str, most: int = _LONGEST_QUOTE) -> str:
    """On one line, and with nothing that a terminal would obey."""
    shown = "".join(each for each in " ".join(storable(text[: 4 * most]).split()) if each.isprintable())
    return shown if len(shown) <= most else f"{shown[: most - 1]}…"
