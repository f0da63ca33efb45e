"""Words what the figures show. Every figure here comes from the tool."""

from dataclasses import dataclass

from frontdesk.domain.records.figures import Figures, Place, Quote, Span, Theme
from frontdesk.domain.slots import Period
from frontdesk.domain.trends import trend
from frontdesk.jobs.analysis import advice
from frontdesk.jobs.analysis.wording import Wording, sentence
from frontdesk.understanding.inquiries.inquiry import Inquiry, Ranking


@dataclass(frozen=True)
class Findings:
    figures: Figures
    words: Wording

    def worded(self, inquiry: Inquiry) -> str:
        say, figures, now = self.words.say, self.figures, self.figures.current
        period = Period(first=now.first_day, last=now.last_day)
        lines = [self.words.filters(figures.filters, period, inquiry.unapplied)]
        if not now.count:
            lines.append(say.sentences(self.none(), self.trend() if figures.previous.count else ""))
        elif len(inquiry.locations) > 1:
            lines += [self.count(), *self._places(inquiry.locations, inquiry.ranking)]
        elif inquiry.view == "count":
            lines.append(say.sentences(self.count(), self._stars(), self.trend() if inquiry.compares else ""))
        else:
            has_before = inquiry.period or inquiry.compares or inquiry.view or figures.previous.out_of
            stars = self._stars() if inquiry.ranking else ""
            lines.append(say.sentences(self.count(), stars, self.trend() if has_before else ""))
            lines += self._moves() if inquiry.view == "trend" else self._details()
        lines += self.words.guessed(
            figures.filters, [each.text for each in figures.complaints + figures.praise]
        )
        return "\n".join([*lines, *[say("analysis.partly_read")] * figures.partly_read])

    def count(self) -> str:
        say, now, filters = self.words.say, self.figures.current, self.figures.filters
        facts = now.model_dump() | {
            "scope": self._scope(now),
            "people": say("analysis.people", count=now.people),
        }
        if not (filters.has_subject or filters.has_verdict):
            counted = say("analysis.count", **facts)
        else:
            matched = say("analysis.matched", **facts, share=now.count / now.out_of)
            counted = say.sentences(matched, "" if filters.sentiment else say("analysis.split", **facts))
        rated = say("analysis.rating", count=now.rated, rating=now.average_rating) if now.rated else ""
        return say.sentences(counted, rated)

    def trend(self, *, with_rating: bool = True) -> str:
        say, figures, before = self.words.say, self.figures, self.figures.previous
        filters, days = figures.filters, self.words.days(before.first_day, before.last_day)
        if not before.out_of:
            return say("analysis.nothing_before", days=days)
        measure = (
            "matches" if filters.has_verdict else "complaints_on" if filters.has_subject else "negatives"
        )
        shares = say(
            "analysis.against",
            measure=say(f"analysis.{measure}"),
            now=self.words.share(filters.share(figures.current)),
            before=self.words.share(filters.share(before)),
            days=days,
        )
        rated = (
            say("analysis.rating_before", count=before.rated, rating=before.average_rating)
            if with_rating and before.rated and figures.current.rated
            else ""
        )
        return say.sentences(rated, shares, say(f"analysis.{figures.trend}"))

    def _scope(self, span: Span) -> str:
        return self.words.scope(span.first_day, span.last_day, self.figures.filters.location)

    def none(self) -> str:
        say, now, latest = self.words.say, self.figures.current, self.figures.latest_day
        if now.out_of:
            return say("analysis.no_match", scope=self._scope(now), count=now.out_of)
        last = say("analysis.latest", day=self.words.day(latest)) if latest else ""
        return say.sentences(say("analysis.none", scope=self._scope(now)), last)

    def _stars(self) -> str:
        say, stars = self.words.say, self.figures.current.stars
        given = [say("analysis.star", stars=at, count=count) for at, count in enumerate(stars, 1) if count]
        return (
            say("analysis.stars", stars=say("words.list_comma").join(given[::-1])) if len(given) > 1 else ""
        )

    def _places(self, wanted: tuple[str, ...], ranking: Ranking | None) -> list[str]:
        say, figures = self.words.say, self.figures
        counted = {each.location: each for each in figures.locations}
        places = [counted.get(name) or Place(location=name) for name in wanted]
        if ends := advice.apart(figures, places):
            worst, best = (self.words.place(each.location) for each in ends)
            verdict = say("analysis.places_differ", worst=worst, best=best)
        else:
            shares = sorted((figures.filters.share(each) for each in places), key=lambda share: share[1])
            verdict = say(f"analysis.places_{'too_few' if trend(*shares[-2:]) == 'too_few' else 'alike'}")
        listed = say.bullets(say("analysis.by_place"), map(self._place, places))
        if ranking is None:
            return [listed, verdict]
        # The test is of the share of complaints, and says nothing of a difference in stars or praise.
        is_beside = verdict == say("analysis.places_alike") and ranking.by in ("rating", "positive")
        return [*self._first(places, ranking), listed, *[verdict] * (not is_beside)]

    def _first(self, places: list[Place], ranking: Ranking) -> list[str]:
        """The locations at the end that was asked for: more than one if they tie."""
        say, has_subject = self.words.say, self.figures.filters.has_subject
        if ranking.by == "rating" and (has_subject or sum(bool(each.rated) for each in places) < 2):
            # Stars are for a whole visit, so on one subject it is the complaints that rank.
            ranking = Ranking(by="negative", least=not ranking.least, as_share=True)
        standing: dict[str | None, tuple[float, str]] = {}
        for place in (each for each in places if each.out_of):
            if ranking.by != "rating":
                count = getattr(place, ranking.by)
                figure = count / place.out_of if ranking.as_share else count
                standing[place.location] = figure, self.words.share((count, place.out_of))
            elif place.average_rating is not None:
                standing[place.location] = place.average_rating, f"{place.average_rating:g}"
        if len(standing) < 2:
            return []
        end = (min if ranking.least else max)(figure for figure, _ in standing.values())
        first = [
            say("analysis.standing", place=self.words.place(location), figure=shown)
            for location, (figure, shown) in standing.items()
            if figure == end
        ]
        kind = "rating" if ranking.by == "rating" else "share" if ranking.as_share else "count"
        phrase = f"analysis.{'least' if ranking.least else 'most'}_{kind}"
        what = "" if ranking.by == "rating" else say(f"analysis.ranked_{ranking.by}")
        return [say(phrase, what=what, places=say.series(first))]

    def _place(self, place: Place) -> str:
        say, filters = self.words.say, self.figures.filters
        phrase = "place_matches" if filters.has_verdict else "place_on" if filters.has_subject else "place"
        name, share = self.words.place(place.location), self.words.share(filters.share(place))
        parts = [
            say(f"analysis.{phrase}", place=name, share=share, count=place.count, positive=place.positive)
        ]
        # The average of only the complaints is not the location's rating.
        if place.rated and not filters.has_verdict:
            parts.append(say("analysis.place_rating", count=place.rated, rating=place.average_rating))
        if place.main_complaint and not (filters.has_subject or filters.wants_praise):
            parts.append(say("analysis.place_complaint", topic=self.words.topic(place.main_complaint)))
        return say("words.semicolon").join(parts)

    def _moves(self) -> list[str]:
        moved = [each for each in self.figures.themes if each.trend in ("better", "worse")]
        lines = [self._theme(f"theme_{each.trend}", each, each.complaints) for each in moved]
        return self._sections(moves=[] if self.figures.filters.has_subject else lines)

    def _details(self) -> list[str]:
        figures, words, filters = self.figures, self.words, self.figures.filters
        recommendations = advice.recommendations(figures, words)
        complaints, praise = (
            [words.quotes([one]) for one in each] for each in (figures.complaints, figures.praise)
        )
        if filters.has_subject or not (figures.themes or figures.recurring):
            return self._sections(complaints=complaints, praise=praise, recommendations=recommendations)
        urgent = [] if filters.wants_praise else advice.urgent(figures)
        keep = advice.liked(figures) if filters.wants_praise or not filters.has_verdict else []
        return self._sections(
            urgent=[
                self._theme("theme_worse" if each.trend == "worse" else "theme_blamed", each, each.complaints)
                for each in urgent
            ],
            recurring=[
                self._line("group", words.quotes(each.quotes, 2), label=words.label(each), count=each.count)
                for each in figures.recurring
            ],
            keep=[self._theme("theme_praised", each, each.praise) for each in keep],
            themes=[
                self._theme("theme", each, each.complaints if each.negative >= each.positive else each.praise)
                for each in figures.themes
                if each not in urgent and each not in keep
            ],
            recommendations=recommendations,
        )

    def _sections(self, **sections: list[str]) -> list[str]:
        say = self.words.say
        return [say.bullets(say(f"analysis.{name}"), lines) for name, lines in sections.items() if lines]

    def _theme(self, phrase: str, theme: Theme, quotes: list[Quote]) -> str:
        facts = theme.model_dump() | {"topic": self.words.topic(theme.topic)}
        return self._line(phrase, self.words.quotes(quotes), **facts)

    def _line(self, phrase: str, quotes: str, **facts: object) -> str:
        line = sentence(self.words.say(f"analysis.{phrase}", **facts))
        return self.words.say("analysis.such_as", line=line, quotes=quotes) if quotes else line
