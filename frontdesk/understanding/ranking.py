"""What the intent classifier makes of a sentence."""

from dataclasses import dataclass

FRAGMENT = "fragment"
"""Stands among the intents for words that mean something only as a reply, such as "tomorrow at 2"."""

UNSURE, LIKELY, SURE, VERY_SURE = 0.4, 0.6, 0.8, 0.95

Label = tuple[str, str]
"""An intent and its kind."""


@dataclass(frozen=True)
class Candidate:
    intent: str
    kind: str
    probability: float


Ranking = list[Candidate]
"""Every intent, with its likeliest kind; the likeliest intent first."""
