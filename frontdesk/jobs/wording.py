"""Words a call that no job has words for, as labelled values."""

from collections.abc import Mapping
from typing import Any

from frontdesk.domain.business import Business
from frontdesk.domain.text import as_words
from frontdesk.locales import table
from frontdesk.understanding.phrasebook import Phrasebook

_WORDS = {
    "priority_level": "priorities",
    "account_status": "statuses",
    "attendance": "attendance",
    "language": "languages",
}
"""The table in `words.toml` that has an argument's values."""


def label(say: Phrasebook, kind: str, name: str) -> str:
    return str(table("replies/labels.toml", say.language)[kind].get(name) or as_words(name))


def labelled(
    say: Phrasebook,
    args: Mapping[str, Any],
    business: Business | None,
    titles: Mapping[str, str],
    within: str = "",
) -> str:
    """`titles` are the tool's own labels, by path. With no `business` it is a stranger's, whose ids stay."""

    def worded(name: str, value: Any) -> str:
        if isinstance(value, dict):
            return f"({labelled(say, value, business, titles, f'{within}{name}.')})"
        if isinstance(value, list):
            return say("words.comma").join(worded(name, each) for each in value)
        if value is None or isinstance(value, bool):
            return say(f"labels.{str(value).lower()}")
        return _in_our_words(name, str(value), business, say) if business else str(value)

    return say("words.semicolon").join(
        say(
            "labels.fact",
            label=titles.get(within + name) or label(say, "arguments", name),
            value=worded(name, value),
        )
        for name, value in args.items()
    )


def _in_our_words(name: str, value: str, business: Business, say: Phrasebook) -> str:
    if name == "room_id":
        return next((room.name_in(say.language) for room in business.rooms if room.id == value), value)
    if name in ("start_time", "end_time"):
        return value[:16]
    if name == "location" and (place := business.location(value)):
        return place.name_in(say.language)
    return say.word(_WORDS[name], value) if name in _WORDS else value
