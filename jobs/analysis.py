"""Fetches the figures on feedback, and words what they show."""

from dataclasses import dataclass

from domain.business import Business
from domain.figures import Figures, Span, Theme
from jobs.continuation import continued
from jobs.job import Analyze, Job, JobType, Steps
from language.phrasebook import Phrasebook

_FEWEST_FOR_A_TREND = 10
_SMALLEST_CHANGE = 0.1
_MOST_NAMED = 3


def analyze_feedback(job: Job) -> Steps:
    period = job.slots.period
    figures = yield from job.read(
        Figures,
        "feedback.summarize_feedback",
        first_day=period and period.first.isoformat(),
        last_day=period and period.last.isoformat(),
        location=job.slots.location,
    )
    return Analyze(figures=figures)


@dataclass(frozen=True)
class Findings:
    """Every figure here comes from the tool; this only picks and words them."""

    figures: Figures
    business: Business
    say: Phrasebook

    def worded(self, kind: str) -> str:
        say, now = self.say, self.figures.current
        if not now.count:
            return say("analysis.none", scope=self._scope(now), count=self.figures.all_time)
        if kind == "count":
            return self._count()
        overview = say.sentences(self._count(), self._trend())
        return overview if kind == "trend" else "\n".join([overview, *self._themes()])

    def _scope(self, span: Span) -> str:
        say, place = self.say, self.business.location(self.figures.location)
        days = {"first": say.date(span.first_day), "last": say.date(span.last_day)}
        scope = say("analysis.one_day" if span.first_day == span.last_day else "analysis.days", **days)
        return say("analysis.at", scope=scope, place=place.name_in(say.language)) if place else scope

    def _count(self) -> str:
        say, now = self.say, self.figures.current
        counted = say(
            "analysis.count",
            **now.model_dump(exclude={"people"}),
            scope=self._scope(now),
            people=say("analysis.people", count=now.people),
        )
        rated = say("analysis.rating", count=now.rated, rating=now.average_rating) if now.rated else ""
        return say.sentences(counted, rated)

    def _trend(self) -> str:
        now, before = self.figures.current, self.figures.previous
        if min(now.count, before.count) < _FEWEST_FOR_A_TREND:
            return self.say("analysis.too_few", count=before.count)
        change = (now.positive - now.negative) / now.count - (
            before.positive - before.negative
        ) / before.count
        direction = "steady" if abs(change) < _SMALLEST_CHANGE else "better" if change > 0 else "worse"
        return self.say(
            "analysis.trend",
            direction=self.say(f"analysis.{direction}"),
            count=before.count,
            positive=now.positive / now.count,
            negative=now.negative / now.count,
            positive_before=before.positive / before.count,
            negative_before=before.negative / before.count,
        )

    def _themes(self) -> list[str]:
        say, themes = self.say, self.figures.themes
        sore = [each for each in themes if each.negative and each.negative >= each.positive]
        urgent = sorted(sore, key=lambda each: -each.negative)[:_MOST_NAMED]
        liked = [each for each in themes if each.positive > each.negative]
        keep = sorted(liked, key=lambda each: -each.positive)[:_MOST_NAMED]
        sections = {
            "themes": [self._line("theme", each) for each in themes],
            "urgent": [self._line("complaints", each, each.complaint) for each in urgent],
            "keep": [self._line("praise", each, each.praise) for each in keep],
            "recommendations": [self._advice(each) for each in urgent]
            + [self._line("keep_up", each) for each in keep[:1]],
        }
        return [say.bullets(say(f"analysis.{name}"), lines) for name, lines in sections.items() if lines]

    def _line(self, phrase: str, theme: Theme, words: str | None = None) -> str:
        facts = {"topic": self.say.word("topics", theme.topic), "quote": self.say.quote(words or "")}
        line = self.say(f"analysis.{phrase}", **theme.model_dump() | facts)
        return line[:1].upper() + line[1:]

    def _advice(self, theme: Theme) -> str:
        return self._line(
            f"fix_{theme.topic}" if self.say.has(f"analysis.fix_{theme.topic}") else "fix", theme
        )


JOB = JobType(analyze_feedback, follow_up=continued)
