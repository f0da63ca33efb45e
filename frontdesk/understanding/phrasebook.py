"""The desk's own words in one language, from a folder of TOML files."""

import re
from collections.abc import Iterable
from datetime import date as Date
from datetime import datetime, timedelta
from typing import Any

from frontdesk.locales import FALLBACK

Phrases = dict[str, dict[str, Any]]
"""By language, then by `file.key`."""


class Phrasebook:
    """`say("rooms.booked", room=…)` fills the phrase `booked` of `locales/<language>/replies/rooms.toml`."""

    def __init__(self, phrases: Phrases, language: str) -> None:
        self.language = language if language in phrases else FALLBACK
        self._all = phrases
        self._own, self._fallback = phrases[self.language], phrases[FALLBACK]

    def __call__(self, key: str, /, **facts: Any) -> str:
        phrase = self._phrase(key)
        if isinstance(phrase, dict):
            phrase = phrase.get("one" if facts.get("count") == 1 else "other", phrase["other"])
        return str(phrase).format(**facts)

    def has(self, key: str) -> bool:
        return key in self._own or key in self._fallback

    def word(self, table: str, name: str) -> str:
        """A stored value, such as a status, as people say it. One that has no entry stands as it is."""
        return str(self._phrase(f"words.{table}").get(name, name))

    def mentioned(self, table: str, text: str) -> str | None:
        """The first entry of the table that has one of its words in the text."""
        entries = self._phrase(f"words.{table}").items()
        return next((name for name, words in entries if any(word in text.lower() for word in words)), None)

    def has_cue(self, cue: str, text: str) -> bool:
        """In any language, since what is stored may be in another than today's."""
        words = [
            word for phrases in self._all.values() for word in phrases.get("words.cues", {}).get(cue, ())
        ]
        return any(word in text.lower() for word in words)

    def without(self, table: str, text: str) -> str:
        """The text with the table's patterns taken out, such as the "remember that" before a fact."""
        for pattern in self._phrase(f"words.{table}"):
            text = re.sub(pattern, "", text, flags=re.IGNORECASE).strip()
        return text

    def sentences(self, *parts: str) -> str:
        """Joins them as the language does. A list keeps lines of its own."""
        text = ""
        for part in filter(None, parts):
            own_line = text.rpartition("\n")[2].startswith("- ")
            text += ("" if not text else "\n" if own_line else self("words.space")) + part
        return text

    def bullets(self, heading: str, items: Iterable[str]) -> str:
        return "\n".join([heading, *(f"- {item}" for item in items)])

    def series(self, items: Iterable[str], joiner: str = "and") -> str:
        *rest, last = items
        return self(f"words.{joiner}", rest=self("words.comma").join(rest), last=last) if rest else last

    def weekday(self, number: int) -> str:
        return str(self._phrase("words.weekdays")[number])

    def day(self, day: Date, today: Date) -> str:
        """Always absolute, since people confirm it; "tomorrow" is added where it helps."""
        written = self(
            "words.date" if day.year == today.year else "words.date_with_year",
            weekday=self.weekday(day.weekday()),
            day=day.day,
            month=self._phrase("words.months")[day.month - 1],
            year=day.year,
        )
        near = {today: "today", today + timedelta(days=1): "tomorrow"}.get(day, "on_date")
        return self(f"words.{near}", date=written)

    def date(self, day: Date) -> str:
        month = self._phrase("words.months")[day.month - 1]
        return self("words.short_date", day=day.day, month=month, year=day.year)

    def span(self, start: datetime, end: datetime, today: Date) -> str:
        times = {"day": self.day(start.date(), today), "start": f"{start:%H:%M}", "end": f"{end:%H:%M}"}
        if start.date() == end.date():
            return self("words.span", **times)
        return self("words.long_span", **times, end_day=self.date(end.date()))

    def quote(self, text: str, limit: int = 120) -> str:
        line = " ".join(text.split())
        return self("words.quote", text=line if len(line) <= limit else f"{line[: limit - 1]}…")

    def _phrase(self, key: str) -> Any:
        return self._own[key] if key in self._own else self._fallback[key]
