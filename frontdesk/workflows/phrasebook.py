"""The words of alerts, action plans, drafted replies and reports."""

from functools import cache

from frontdesk import locales
from frontdesk.jobs.job import REPLIES
from frontdesk.understanding.phrasebook import Phrasebook


@cache
def phrasebook(language: str) -> Phrasebook:
    """It has the chat's words too, such as the names of topics."""
    own = locales.phrases("workflows")
    return Phrasebook({each: REPLIES[each] | phrases for each, phrases in own.items()}, language)
