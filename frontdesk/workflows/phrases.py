"""The words of alerts, action plans, drafted replies and reports."""

from functools import cache
from pathlib import Path

from frontdesk.jobs.job import REPLIES
from frontdesk.understanding.phrasebook import Phrasebook, load_phrases


@cache
def phrasebook(language: str) -> Phrasebook:
    """It has the chat's words too, such as the names of topics."""
    own = load_phrases(Path(__file__).parent / "words")
    return Phrasebook({each: REPLIES[each] | phrases for each, phrases in own.items()}, language)
