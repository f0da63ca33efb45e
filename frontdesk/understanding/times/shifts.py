"""Changes that count from a time already given: "an hour later", "延长半小时"."""

from datetime import timedelta

from frontdesk.domain.slots import When
from frontdesk.understanding.grammar.message import Find, Message
from frontdesk.understanding.grammar.numbers import whole
from frontdesk.understanding.times.clocks import DAY, HALF_DAY, HOUR, at, length_of
from frontdesk.understanding.times.days import TIMES

_SENSES = {"later": 1, "earlier": -1, "longer": 1, "shorter": -1}
_FURTHEST_DAYS = 3650


def take_shifts(message: Message, asking: str | None) -> list[Find]:
    """Each find's `sense` says which way. Out of the blue, "an hour later" counts from now and is left."""
    names = {sense: sense for sense in _SENSES} | ({"later_answer": "later"} if asking else {})
    return [
        Find(find.start, find.end, find.groups | {"sense": sense}, find.match)
        for name, sense in names.items()
        for find in message.take(TIMES, name)
    ]


def shift_of(groups: dict[str, str]) -> dict[str, int]:
    """As fields of `When`."""
    sign, stretches = _SENSES[groups["sense"]], groups["sense"] in ("longer", "shorter")
    if "amount" in groups:
        lengths = Message(groups["amount"]).take(TIMES, "length")
        minutes = sign * length_of(lengths[0].groups) if lengths else 0
        return {"minutes_longer" if stretches else "minutes_later": minutes}
    days = whole(groups.get("count", "1")) * (TIMES.meaning("days", groups.get("days")) or 1)
    return {"days_later": sign * min(days, _FURTHEST_DAYS)}


def moved(when: When, start: int, length: int | None) -> When:
    """With its start, which is in minutes from midnight, moved. The length stays."""
    days, minutes = divmod(start + when.minutes_later, DAY)
    # An hour that was left to the opening hours stays so, unless that would now mean another.
    certain = bool(when.start and when.start.certain) or not 8 * HOUR <= minutes < 17 * HOUR
    clock = at(minutes) if certain else at((minutes - HOUR) % HALF_DAY + HOUR, certain=False)
    update = {"start": clock, "end": None, "minutes": length, "part_of_day": None, "minutes_later": 0}
    return when.model_copy(update={**update, "days_later": when.days_later + days})


def on_its_day(when: When) -> When:
    if not (when.day and when.days_later):
        return when
    try:
        return when.model_copy(update={"day": when.day + timedelta(days=when.days_later), "days_later": 0})
    except OverflowError:
        return when
