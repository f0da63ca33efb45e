"""The sentiment and the ratings that a question keeps to, or ranks by."""

from typing import Any, get_args

from frontdesk.domain.slots import Sentiment
from frontdesk.understanding.grammar.message import Find, Message
from frontdesk.understanding.grammar.numbers import whole
from frontdesk.understanding.inquiries.inquiry import INQUIRIES, Ranking

_NONE = {"sentiment": None, "min_rating": None, "max_rating": None, "ranking": None}


def take_verdict(message: Message) -> dict[str, Any]:
    """Either replaces both: "the five-star ones" after "the negative ones" does not ask for both."""
    cleared = message.take(INQUIRIES, "any_verdict")
    stars = _take_stars(message)
    feelings = [
        feeling
        for feeling in get_args(Sentiment)
        if [find for find in message.take(INQUIRIES, feeling) if not is_turned_down(message, find)]
    ]
    if stars:
        return _NONE | {"min_rating": stars[0], "max_rating": stars[1]}
    if len(feelings) == 1:
        return _NONE | {"sentiment": feelings[0]}
    return _NONE if feelings or cleared else {}


def take_ranking(message: Message, *, of_places: bool) -> dict[str, Any]:
    """In "which has the worst rating?" the judging word orders all the entries, and leaves none out."""
    end = next((end for end in ("worst", "best") if message.take(INQUIRIES, end)), None)
    verdict = take_verdict(message)
    feeling, has_stars = verdict.get("sentiment"), verdict.get("min_rating") is not None
    if of_places and (feeling or has_stars):
        by: Any = feeling if feeling in ("negative", "positive") else "count"
        least = bool(message.take(INQUIRIES, "fewest")) or (end == ("best" if by == "negative" else "worst"))
        ranking = Ranking(by=by, least=least, as_share=bool(message.take(INQUIRIES, "as_share")))
        return (verdict if by == "count" else _NONE) | {"ranking": ranking}
    return _NONE | {"ranking": Ranking(by="rating", least=end == "worst")} if end else verdict


def is_turned_down(message: Message, find: Find) -> bool:
    return INQUIRIES.finds("turned_down", message.folded[max(0, find.start - 30) : find.start])


def _take_stars(message: Message) -> tuple[int, int] | None:
    ranges = [_range(find.groups) for find in message.take(INQUIRIES, "rating")]
    ranges += [(1, 2) for _ in message.take(INQUIRIES, "low_rating")]
    ranges += [(4, 5) for _ in message.take(INQUIRIES, "high_rating")]
    return (min(low for low, _ in ranges), max(high for _, high in ranges)) if ranges else None


def _range(groups: dict[str, str]) -> tuple[int, int]:
    stars = whole(groups["low"])
    other = whole(groups.get("high", groups["low"]))
    ranges = {
        "below": (1, max(stars - 1, 1)),
        "above": (min(stars + 1, 5), 5),
        "at_most": (1, stars),
        "at_least": (stars, 5),
    }
    bound = INQUIRIES.meaning("bound", groups.get("bound") or groups.get("after"))
    return ranges.get(bound, (min(stars, other), max(stars, other)))
