"""Finds which of someone's notes a sentence points at."""

import re
from collections.abc import Mapping
from typing import Any

from frontdesk.jobs.job import Job

_PIECE = re.compile(r"[^\W\d_\u3400-\u9fff]{2,}|\d{1,18}|[\u3400-\u9fff]+")
_STEM = 4


def clues(job: Job[Any]) -> set[str]:
    return _pieces(job.say.without("about_a_note", job.progress.notes.get("said") or job.progress.text))


def meant(job: Job[Any], notes: Mapping[int, str]) -> int | None:
    """The id that was picked from the list, or of the one note that shares most words with the request."""
    if pick := job.picked("shown", [str(each) for each in notes]):
        return int(pick) if int(pick) in notes else None
    shared = {key: len(clues(job) & _pieces(text)) for key, text in notes.items()}
    best = [key for key, count in shared.items() if count and count == max(shared.values())]
    # Half of the request must be found, so that "forget my oat milk" does not take "I am allergic to nuts".
    return best[0] if len(best) == 1 and 2 * shared[best[0]] >= min(len(clues(job)), 4) else None


def _pieces(text: str) -> set[str]:
    pieces = set()
    for run in _PIECE.findall(text.casefold()):
        if "\u3400" <= run[0] <= "\u9fff":
            pieces |= {run[at : at + 2] for at in range(max(len(run) - 1, 1))}
        else:
            pieces.add(run if run.isdecimal() else run[:_STEM])
    return pieces
