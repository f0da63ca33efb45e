"""People's names. The less a cue promises one, the more the words must look like one."""

from functools import cache

from frontdesk import locales
from frontdesk.understanding.grammar.message import Find, Message
from frontdesk.understanding.slots.finding import SLOTS, meant

_LONGEST = 4
"""In words."""


def take_name(message: Message, asking: str | None, has_contact: bool) -> str | None:
    cues = [("name_stated", True), ("name_likely", False)]
    if asking in ("contact", "customer_name", "name"):
        cues.append(("name_answer", True))
    elif asking == "customer_id":
        cues.append(("name_answer", False))
    elif has_contact:
        cues.append(("name_by_contact", False))
    return next((name for cue, sure in cues if (name := take_named(message, cue, sure))), None)


def take_named(message: Message, cue: str, sure: bool) -> str | None:
    names: dict[int, str] = {}
    finds = []
    for find in message.look(SLOTS, cue):
        if name := _name(message, find, sure):
            start = find.match.start("name")
            message.strike(start, start + len(name))
            names[start] = name.title() if name.islower() else name
            finds.append(Find(start, start + len(name), find.groups, find.match))
    chosen = meant(message, finds)
    return names[chosen.start] if chosen else None


def _name(message: Message, find: Find, sure: bool) -> str | None:
    """The leading words of the find that can be a name."""
    words = message.as_written(find, "name").split(" ")
    first = words[0].lower()
    if "familiar" in find.groups and (first not in _listed("names.txt") or SLOTS.finds("no_name", first)):
        return None
    kept: list[str] = []
    for word in words[:_LONGEST]:
        # Capitals say nothing in a message that is all capitals.
        capital = not word[:1].islower() and not (word.isupper() and message.written.isupper())
        if not _belongs(word, capital, kept, sure, last=len(kept) == len(words) - 1):
            break
        kept.append(word)
    while kept and SLOTS.meaning("particle", kept[-1].lower()) == "joins":
        kept.pop()
    if all(SLOTS.meaning("particle", word.lower()) for word in kept):
        return None
    # A clause is a name only if all of it is.
    return None if "whole" in find.groups and len(kept) < len(words) else " ".join(kept)


def _belongs(word: str, capital: bool, kept: list[str], sure: bool, last: bool) -> bool:
    plain = word.lower()
    given = plain in _listed("names.txt")
    if SLOTS.meaning("particle", plain) and not last:
        return True
    if plain in _listed("not_names.txt") or SLOTS.finds("no_name", plain):
        # "Will" and "May" are names as well.
        return given and (capital or (sure and last and not kept))
    if given:
        return True
    if kept:
        return capital or (not kept[0].istitle() and (sure or last))
    return sure or (capital and not SLOTS.finds("unlikely_name", plain))


@cache
def _listed(file_name: str) -> frozenset[str]:
    lines = (
        line
        for path in locales.files(f"understanding/{file_name}")
        for line in path.read_text("utf-8").splitlines()
    )
    return frozenset(word for line in lines if not line.startswith("#") for word in line.split())
