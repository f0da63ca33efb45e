"""The small phrases of an analysis: days, filters, topics, shares and quotations."""

import re
from dataclasses import dataclass
from datetime import date

from frontdesk.domain.business import Business
from frontdesk.domain.records.figures import Filters, Found, Quote, Recurring
from frontdesk.domain.slots import Period
from frontdesk.domain.trends import Share
from frontdesk.understanding.detection import detect_language
from frontdesk.understanding.inquiries.inquiry import EARLIEST, Inquiry
from frontdesk.understanding.phrasebook import Phrasebook
from frontdesk.understanding.subjects.words import pattern

_LONGEST_QUOTE = 200


@dataclass(frozen=True)
class Wording:
    business: Business
    say: Phrasebook
    today: date

    def day(self, day: date) -> str:
        written = self.say.date(day)
        return (
            written if day.year == self.today.year else self.say("analysis.dated", day=written, year=day.year)
        )

    def days(self, first: date, last: date) -> str:
        if first == last:
            return self.say("analysis.one_day", first=self.day(first))
        if first == EARLIEST:
            return self.say("analysis.up_to", last=self.day(last))
        within_a_year = "days" if last.year == self.today.year else "days_in_year"
        years = within_a_year if first.year == last.year else "days_over_years"
        ends = {"first": self.say.date(first), "last": self.say.date(last)}
        return self.say(f"analysis.{years}", **ends, first_year=first.year, year=last.year)

    def scope(self, first: date, last: date, location: str | None) -> str:
        days = self.days(first, last)
        return self.say("analysis.at", scope=days, place=self.place(location)) if location else days

    def place(self, location: str | None) -> str:
        known = self.business.location(location)
        return known.name_in(self.say.language) if known else location or self.say("analysis.no_place")

    def topic(self, topic: str) -> str:
        return self.business.topic_name(topic, self.say.language)

    def share(self, share: Share) -> str:
        count, size = share
        return self.say("analysis.share", part=count, whole=size, share=count / size if size else 0)

    def label(self, group: Recurring) -> str:
        return group.labels.get(self.say.language) or group.label

    def quotes(self, quotes: list[Quote], most: int = 1) -> str:
        """Those in the reader's language first."""
        ranked = sorted(quotes, key=lambda each: detect_language(each.text, None) != self.say.language)
        return self.say("words.space").join(
            self.say.quote(each.text, _LONGEST_QUOTE) for each in ranked[:most]
        )

    def filters(self, filters: Filters, period: Period | None, unapplied: tuple[str, ...]) -> str:
        say, low, high = self.say, filters.min_rating or 1, filters.max_rating or 5
        days = self.days(period.first, min(period.last, max(self.today, period.first))) if period else None
        taken = [
            days or say("analysis.any_day"),
            self.place(filters.location) if filters.location else say("analysis.everywhere"),
            filters.topic and say("analysis.on_topic", topic=self.topic(filters.topic)),
            filters.about and say("analysis.about", subject=say.quote(filters.about)),
            filters.sentiment and say("analysis.only", feeling=say(f"analysis.{filters.sentiment}")),
            (low, high) != (1, 5)
            and say(f"analysis.{'rated' if low == high else 'ratings'}", low=low, high=high),
        ]
        return say.sentences(
            say("analysis.filters", filters=say("words.semicolon").join(each for each in taken if each)),
            say("analysis.unapplied", words=say.series(map(say.quote, unapplied))) if unapplied else "",
        )

    def guessed(self, filters: Filters, texts: list[str]) -> list[str]:
        """A warning, if nothing that is shown has the subject's own words."""
        if not (filters.about and texts) or any(re.search(pattern(filters.about), each) for each in texts):
            return []
        return [self.say("analysis.by_meaning", subject=self.say.quote(filters.about))]

    def listed(self, found: Found, filters: Filters, inquiry: Inquiry) -> str:
        say, lines = self.say, []
        for entry in found.items:
            details = [
                self.day(date.fromisoformat(entry.created_at[:10])),
                self.place(entry.location) if entry.location else "",
                f"{entry.rating}/5" if entry.rating else say(f"analysis.{entry.sentiment}"),
            ]
            words = say.quote(entry.feedback, _LONGEST_QUOTE) if entry.feedback else say("analysis.no_words")
            lines.append(
                say(
                    "analysis.entry", words=words, details=say("words.list_comma").join(filter(None, details))
                )
            )
        phrase = "nothing_listed" if not lines else "newest" if found.next else "listed"
        heading = say(f"analysis.{phrase}", count=found.count, shown=len(lines))
        warning = self.guessed(filters, [entry.feedback for entry in found.items])
        taken = self.filters(filters, inquiry.period, inquiry.unapplied)
        return "\n".join([taken, say.bullets(heading, lines), *warning])


def sentence(line: str) -> str:
    return line[:1].upper() + line[1:]
