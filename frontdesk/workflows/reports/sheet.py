"""A report's parts in words, for both of its formats."""

from dataclasses import dataclass
from datetime import date

from frontdesk.domain.business import Business
from frontdesk.domain.records.figures import Figures, Place, Quote, Span, Tally, Theme
from frontdesk.domain.trends import Trend, trend
from frontdesk.jobs.analysis import advice
from frontdesk.jobs.analysis.findings import Findings
from frontdesk.jobs.analysis.wording import Wording, sentence
from frontdesk.workflows.phrasebook import phrasebook
from frontdesk.workflows.reports import charts
from frontdesk.workflows.reports.store import Content


@dataclass(frozen=True)
class Metric:
    name: str
    value: str
    detail: str
    before: str
    trend: Trend | None = None


@dataclass(frozen=True)
class Concern:
    name: str
    detail: str
    quotes: list[Quote]
    tag: str = ""


def wording(business: Business, content: Content) -> Wording:
    return Wording(business, phrasebook(content.language), content.figures.current.last_day)


@dataclass(frozen=True)
class Sheet:
    content: Content
    words: Wording

    @property
    def figures(self) -> Figures:
        return self.content.figures

    @property
    def heading(self) -> str:
        return self.words.say(f"report.{self.content.kind}")

    @property
    def dates(self) -> str:
        say, now = self.words.say, self.figures.current
        first, last = say.date(now.first_day), say.date(now.last_day)
        phrase = (
            "one_day" if first == last else "days" if now.first_day.year == now.last_day.year else "years"
        )
        return say(
            f"report.{phrase}", first=first, last=last, first_year=now.first_day.year, year=now.last_day.year
        )

    @property
    def title(self) -> str:
        return self.words.say("report.title", heading=self.heading, dates=self.dates)

    @property
    def overview(self) -> str:
        """What the figures below it come to."""
        say, figures = self.words.say, self.figures
        findings = Findings(figures, self.words)
        if not figures.current.count:
            return findings.none()
        leading = [
            say(f"report.most_{feeling}", topic=self.words.topic(top.topic), count=getattr(top, feeling))
            for feeling in ("negative", "positive")
            if (top := _leader(figures.themes, feeling))
        ]
        return say.sentences(findings.trend(with_rating=False), self._drift, *leading)

    @property
    def _drift(self) -> str:
        """A slow change hides between one week and the next, so the halves of the chart are tested too."""
        half = len(self.content.days) // 2
        before, now = (
            (sum(day.negative for day in days), sum(day.count for day in days))
            for days in (self.content.days[:half], self.content.days[half:])
        )
        moved = trend(now, before)
        if moved not in ("better", "worse"):
            return ""
        shares = {"now": self.words.share(now), "before": self.words.share(before)}
        return self.words.say(f"report.drift_{moved}", days=half, **shares)

    @property
    def summary(self) -> str:
        say, lines = self.words.say, self.recommendations[: advice.MOST_NAMED]
        counted = Findings(self.figures, self.words).count() if self.figures.current.count else ""
        parts = [
            say("report.sample") if self.words.business.sample else "",
            say.sentences(counted, self.overview),
            self.takings,
        ]
        parts.append(say.bullets(say("analysis.recommendations"), lines) if lines else "")
        return "\n".join(filter(None, parts))

    @property
    def before(self) -> str:
        return self.words.say(f"report.before_{self.content.kind}")

    @property
    def metrics(self) -> list[Metric]:
        say, now, before = self.words.say, self.figures.current, self.figures.previous

        def rating(span: Span) -> tuple[str, str]:
            return f"{span.average_rating:.2f}" if span.rated else "–", say(
                "report.ratings", count=span.rated
            )

        def share(span: Span, feeling: str) -> tuple[str, str]:
            part = getattr(span, feeling)
            return f"{part / span.count:.0%}" if span.count else "–", self.of(part, span.count)

        def metric(
            name: str, new: tuple[str, str], old: tuple[str, str], moved: Trend | None = None
        ) -> Metric:
            return Metric(
                say(f"report.{name}"), *new, say("report.value", value=old[0], detail=old[1]), moved
            )

        counts = [(f"{each.count:,}", say("report.people", count=each.people)) for each in (now, before)]
        praise = trend((now.positive, now.count), (before.positive, before.count), more_is_better=True)
        return [
            metric("entries", counts[0], counts[1]),
            metric("rating", rating(now), rating(before)),
            metric("positive", share(now, "positive"), share(before, "positive"), praise),
            metric("negative", share(now, "negative"), share(before, "negative"), self.figures.trend),
        ]

    @property
    def takings(self) -> str:
        now, before, money = self.content.rooms, self.content.rooms_before, self.words.business.money
        if now is None or before is None:
            return ""
        return self.words.say(
            "report.takings_in_brief",
            takings=money(now.takings),
            occupancy=f"{now.occupancy or 0:.1%}",
            takings_before=money(before.takings),
            occupancy_before=f"{before.occupancy or 0:.1%}",
        )

    @property
    def rooms(self) -> list[list[object]]:
        """A row for each: its name, bookings, occupancy, no-shows and takings."""
        language, money = self.words.say.language, self.words.business.money
        return [
            [
                each.room.names.get(language, each.room.name),
                each.bookings,
                f"{each.occupancy or 0:.1%}",
                each.no_shows,
                money(each.takings),
            ]
            for each in (self.content.rooms.rooms if self.content.rooms else ())
        ]

    @property
    def recommendations(self) -> list[str]:
        return advice.recommendations(self.figures, self.words)

    @property
    def concerns(self) -> list[Concern]:
        say = self.words.say
        found = [
            Concern(
                self.topic(each.topic),
                say("report.complaints", count=each.negative, before=each.negative_before, then=self.before),
                each.complaints,
                say("report.rising") if each.trend == "worse" else "",
            )
            for each in advice.urgent(self.figures)
        ]
        found += [
            Concern(
                sentence(self.words.label(each)),
                say("report.recurring", count=each.count),
                each.quotes[:2],
                say("report.unlisted"),
            )
            for each in self.figures.recurring
        ]
        quoted = {quote.feedback_id for each in found for quote in each.quotes}
        others = [each for each in self.figures.complaints if each.feedback_id not in quoted]
        if others and (self.content.kind == "daily" or not found):
            found.append(Concern(say("report.other_complaints"), "", others))
        return found

    @property
    def gains(self) -> list[str]:
        return [
            self.words.say(
                "report.gain",
                topic=self.words.topic(each.topic),
                count=each.negative,
                before=each.negative_before,
            )
            for each in self.figures.themes
            if each.trend == "better"
        ]

    @property
    def places(self) -> list[Place]:
        return self.figures.locations if len(self.figures.locations) > 1 else []

    @property
    def daily_chart(self) -> charts.Columns:
        return charts.columns(self.content.days[-14:], self.figures.current.first_day)

    @property
    def weekly_chart(self) -> charts.Line | None:
        return charts.line(self.content.days) if self.content.kind == "weekly" else None

    def topic(self, topic: str | None) -> str:
        return sentence(self.words.topic(topic)) if topic else "–"

    def rating(self, place: Place) -> str:
        say = self.words.say
        count = say("report.ratings", count=place.rated)
        return say("report.value", value=f"{place.average_rating:.2f}", detail=count) if place.rated else "–"

    def of(self, part: int, whole: int) -> str:
        return self.words.say("report.of", part=part, whole=whole)

    def split(self, tally: Tally) -> str:
        return self.words.say("report.split", **tally.model_dump())

    def source(self, quote: Quote) -> str:
        day = self.words.say.date(date.fromisoformat(quote.created_at[:10]))
        parts = [
            quote.rating and f"{quote.rating}/5",
            quote.location and self.words.place(quote.location),
            day,
        ]
        return " · ".join(each for each in parts if each)

    def tick(self, day: date) -> str:
        say = self.words.say
        return say("report.tick", day=day.day, month=say("report.months").split()[day.month - 1])


def _leader(themes: list[Theme], feeling: str) -> Theme | None:
    """None where there is a tie, or a single entry."""
    ranked = sorted(themes, key=lambda each: getattr(each, feeling), reverse=True)
    counts = [getattr(each, feeling) for each in ranked[:2]]
    return ranked[0] if counts and counts[0] > max([1, *counts[1:]]) else None
