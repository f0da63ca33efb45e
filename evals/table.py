"""Scores and their misses, as Markdown."""

from collections.abc import Sequence

from evals.scores import Score


def table(scores: Sequence[Score]) -> str:
    rows = [
        ("Measure", "Set", "Size", "Result", "Target"),
        ("---", "---", "--:", "--:", "---"),
        *((each.measure, each.set_name, str(each.size), _result(each), _target(each)) for each in scores),
    ]
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def list_misses(scores: Sequence[Score]) -> str:
    lines = []
    for score in scores:
        if score.misses:
            lines += ["", f"### {score.measure}: {score.set_name}", ""]
            lines += ["- " + miss.replace("\n", "\n  ") for miss in score.misses]
    return "\n".join(lines)


def _result(score: Score) -> str:
    if not score.size:
        return "no items"
    return f"{score.value:.3f}" if "F1" in score.measure else f"{score.value:.1%}"


def _target(score: Score) -> str:
    if score.target is None:
        return ""
    figure = f"{score.target:.2f}" if "F1" in score.measure else f"{score.target:.0%}"
    bound = f"at most {figure}" if score.lower_is_better and score.target else figure
    return f"{bound}, {'met' if score.met else '**missed**'}" if score.size else bound
