"""What matters most in the figures, and what to do about it. Each line follows from a count."""

from frontdesk.domain.records.figures import Figures, Place, Theme
from frontdesk.domain.trends import trend
from frontdesk.jobs.analysis.wording import Wording, sentence

MOST_NAMED = 3


def urgent(figures: Figures) -> list[Theme]:
    """A real rise comes first. A topic that is mostly praised counts only if it draws many complaints."""
    total = sum(each.negative for each in figures.themes)
    sore = [
        each
        for each in figures.themes
        if each.negative
        and (each.negative >= each.positive or each.trend == "worse" or 4 * each.negative >= max(total, 12))
    ]
    return sorted(sore, key=lambda each: (each.trend != "worse", -each.negative))[:MOST_NAMED]


def liked(figures: Figures) -> list[Theme]:
    sore = urgent(figures)
    praised = [each for each in figures.themes if each.positive > each.negative and each not in sore]
    return sorted(praised, key=lambda each: -each.positive)[:MOST_NAMED]


def apart(figures: Figures, places: list[Place]) -> tuple[Place, Place] | None:
    """The worst location and the best, if more than chance divides them."""
    filters = figures.filters
    named = [each for each in places if each.location and each.out_of]
    ranked = sorted(
        named, key=lambda each: filters.share(each)[0] / each.out_of, reverse=filters.wants_praise
    )
    if len(ranked) < 2:
        return None
    best, worst, pairs = ranked[0], ranked[-1], len(ranked) * (len(ranked) - 1) // 2
    verdict = trend(
        filters.share(worst), filters.share(best), more_is_better=filters.wants_praise, tests=pairs
    )
    return (worst, best) if verdict == "worse" else None


def recommendations(figures: Figures, words: Wording) -> list[str]:
    say, filters = words.say, figures.filters
    if filters.about:
        count = figures.current.negative
        return [say("analysis.fix_subject", subject=say.quote(filters.about), count=count)] if count else []
    ranked = [] if filters.wants_praise else [(_weight(each), _fix(each, words)) for each in urgent(figures)]
    ranked += [
        (each.count, say("analysis.fix_recurring", label=words.label(each), count=each.count))
        for each in figures.recurring[:MOST_NAMED]
    ]
    lines = [line for _, line in sorted(ranked, key=lambda each: -each[0])]
    if not filters.wants_praise and (ends := apart(figures, figures.locations)):
        worst, best = ends
        shares = {"share": words.share(filters.share(worst)), "other_share": words.share(filters.share(best))}
        places = {"place": words.place(worst.location), "other": words.place(best.location)}
        lines.append(say("analysis.fix_place", **places, **shares))
    if not filters.has_verdict or filters.wants_praise:
        lines += [
            say("analysis.keep_up", topic=words.topic(each.topic), count=each.positive)
            for each in liked(figures)[:1]
        ]
    return [sentence(line) for line in lines]


def _weight(theme: Theme) -> int:
    return theme.negative * (2 if theme.trend == "worse" else 1)


def _fix(theme: Theme, words: Wording) -> str:
    say, topic = words.say, words.topic(theme.topic)
    own = f"analysis.fix_topic_{theme.topic}"
    # One complaint is worth an answer, and is no reason to change how things are done.
    action = say("analysis.fix_one" if theme.negative == 1 else own if say.has(own) else "analysis.fix")
    phrase = "analysis.because_rising" if theme.trend == "worse" else "analysis.because"
    return say(phrase, topic=topic, count=theme.negative, before=theme.negative_before, action=action)
