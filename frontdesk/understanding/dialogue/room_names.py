"""Shows the classifier "book room 2" for "book Maple": the examples cannot know an owner's names."""

import re

from frontdesk import locales
from frontdesk.domain.business import Business
from frontdesk.understanding.detection import detect_language


class RoomNames:
    def __init__(self, business: Business) -> None:
        names = {name for room in business.rooms for name in (room.name, *room.names.values())}
        # A numbered room already sounds like one.
        telling = [name for name in names if len(name) > 1 and not re.search(r"\d", name)]
        choices = "|".join(map(re.escape, sorted(telling, key=len, reverse=True))) or "(?!)"
        self._pattern = re.compile(rf"(?<![a-z])(?:{choices})(?![a-z])", re.IGNORECASE)

    def generalise(self, text: str) -> str:
        return self._pattern.sub(
            lambda _: locales.table("understanding/dialogue.toml", detect_language(text, None))["any_room"],
            text,
        )
