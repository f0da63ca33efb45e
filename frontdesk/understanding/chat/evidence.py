"""Checks what a model wrote against what it was given: prices, times, references, links, contact details,
and claims that something was or will be done. All else is its own to word.
"""

import re
import unicodedata
from collections.abc import Iterable
from functools import cache, cached_property
from itertools import combinations

from frontdesk import locales

_LINK = (
    r"(?:https?://|www\.)[^\s<>()\[\]\"'\\\u3000-\u9fff\uff00-\uffef]+|\]\([^)\s]+\)"
    r"|\b(?:[a-z0-9-]{1,63}\.){1,5}(?:com|org|net|io|cn|co|app|example)\b(?:/[\w/.-]*)?"
)
_NUMBER = r"\d+(?:,\d{3})*(?:[.,]\d{1,2})?(?!\d)"
_SIGNS = r"[a-z]{0,2}\$|[€£¥₹₩]|\b(?:usd|sgd|eur|gbp|rmb|cny|jpy|chf|aud|cad|hkd)\b"
_UNITS = r"[€£円元块]|新[元币]|美[元金]|(?:dollars?|euros?|pounds?|yuan|yen|bucks)\b"
_PARTICULAR = re.compile(
    rf"""(?P<email>[\w.+-]{{1,64}}@[\w-]+(?:\.[\w-]+)+)
    |(?P<link>{_LINK})
    |(?P<date>\b\d{{4}}-\d\d-\d\d|\b\d\d?[./]\d\d?[./]\d{{4}})
    |(?P<price>(?:{_SIGNS})\ ?{_NUMBER}|{_NUMBER}\ ?(?:{_UNITS}|{_SIGNS}))
    |(?P<time>(?<!\d)\d\d?(?:(?::\d\d){{1,2}}(?:\ ?[ap]\.?m\b)?|(?:\.\d\d)?\ ?[ap]\.?m\b|\ ?点(?:半|\d\d?)?))
    |(?P<phone>\+?\(?\d(?:(?:[\ )-]|\((?=\d{{1,4}}\))){{0,2}}\d){{6,14}}(?![\d:]))
    |(?P<reference>\#\d+|\bbk-\w+|\b[a-z]+[-_]?\d[\w-]*|(?<!\d)\d{{5,}})""",
    re.VERBOSE | re.IGNORECASE | re.ASCII,
)
_JSON = re.compile(r'[{\[]\s*"[^"\n]+"\s*:')
_DAY = 24 * 60


def particulars(text: str) -> Iterable[re.Match[str]]:
    return _PARTICULAR.finditer(text)


class Evidence:
    """`facts` come from the business and its tools. `said` is the person's: it proves no price or link."""

    def __init__(self, facts: Iterable[str], said: Iterable[str] = (), *, changed: bool = False) -> None:
        self._facts, self._said = _plain("\n".join(facts).replace("\\n", "\n")), _plain("\n".join(said))
        self._all, self._changed = f"{self._facts}\n{self._said}", changed

    def unsupported(self, text: str) -> list[str]:
        text = _plain(text).replace("*", "")
        found = [each[0] for each in particulars(text) if not self._supports(each, text)]
        return list(dict.fromkeys([*found, *self._claims(text)]))

    def invented_contacts(self, text: str) -> list[str]:
        text = _plain(text)
        contacts = (each for each in particulars(text) if each.lastgroup in ("email", "phone"))
        return [each[0] for each in contacts if not self._supports(each, text)]

    def _supports(self, found: re.Match[str], text: str) -> bool:
        written = found[0]
        match found.lastgroup:
            case "email":
                return _stands_in(written, self._all)
            case "link":
                return _stands_in(
                    re.sub(r"^\]\(|^https?://|[).,;:!?/]+$", "", written).removeprefix("mailto:"), self._facts
                )
            case "price":
                return self._is_priced(_amount(written), text)
            case "time":
                return not self._times.isdisjoint(_minutes(written))
            case "phone":
                # A country's code may be added or left out.
                return re.sub(r"\D", "", written)[-7:] in self._digits
            case "reference":
                return _stands_in(written.lstrip("#"), self._all)
        return True

    def _is_priced(self, amount: float, text: str) -> bool:
        """Given, or worked out in the reply itself from what is given."""
        if amount in self._amounts:
            return True
        stated = [_amount(each[0]) for each in particulars(text) if each.lastgroup == "price"]
        sound = [each for each in stated if each != amount and self._is_multiple(each, text)]
        sums = {round(one + other, 2) for one, other in combinations(sound, 2)} | {round(sum(sound), 2)}
        return self._is_multiple(amount, text) or amount in sums

    def _is_multiple(self, amount: float, text: str) -> bool:
        counts = [_amount(each) for each in re.findall(_NUMBER, _PARTICULAR.sub(" ", text))]
        factors = {1, *counts, *(count / 60 for count in counts), *(count / 100 for count in counts)}
        rates = self._amounts & {_amount(each[0]) for each in particulars(text) if each.lastgroup == "price"}
        return any(round(rate * factor, 2) == amount for rate in rates or self._amounts for factor in factors)

    @cached_property
    def _amounts(self) -> set[float]:
        priced = _PARTICULAR.sub(lambda each: each[0] if each.lastgroup == "price" else " ", self._facts)
        return set(map(_amount, re.findall(_NUMBER, priced)))

    @cached_property
    def _digits(self) -> str:
        return re.sub(r"(?<=\d)[ ().-]+(?=\d)", "", self._all)

    @cached_property
    def _times(self) -> set[int]:
        written = [each[0] for each in particulars(self._all) if each.lastgroup == "time"]
        # As in "9-5", "at 11 and 3pm", or the person's "at 2".
        bare = re.findall(r"(?<![\d:-])(\d\d?) ?(?:-|–|to|and|or|到|至|和) ?(\d\d?)(?![\d-])", self._facts)
        hours = [*(each for pair in bare for each in pair), *re.findall(r"(?<!\d)\d\d?(?!\d)", self._said)]
        return {each for time in [*written, *hours] for each in _minutes(time)}

    def _claims(self, text: str) -> Iterable[str]:
        for found in _claim_pattern("own").finditer(text):
            if not self._changed:
                yield found[0]
        for found in _claim_pattern("reported").finditer(text):
            verb = next(filter(None, found.groups()))
            if not self._changed and (verb[:5] if verb.isascii() else verb) not in self._facts:
                yield found[0]


def shows_machinery(text: str, tool_names: Iterable[str]) -> list[str]:
    """What nobody but staff may see."""
    named = [name for name in tool_names if "_" in name and name in text]
    return [*named, *(["JSON"] if _JSON.search(text) else [])]


@cache
def _claim_pattern(kind: str) -> re.Pattern[str]:
    books = [*locales.tables("understanding/claims.toml").values(), locales.other_languages()["claims"]]
    return re.compile("|".join(each for book in books for each in book.get(kind, ())), re.VERBOSE)


def _plain(text: str) -> str:
    # A full-width comma between digits ends a clause, and is no decimal mark.
    return unicodedata.normalize("NFKC", text.replace("，", "， ")).lower().replace("’", "'")


def _stands_in(word: str, text: str) -> bool:
    return re.search(rf"(?<![a-z0-9]){re.escape(word)}(?![a-z0-9])", text) is not None


def _amount(written: str) -> float:
    number = re.findall(_NUMBER, written)[0]
    return float(re.sub(r",(?=\d{3})", "", number).replace(",", "."))


def _minutes(written: str) -> set[int]:
    """Each minute of the day that it may mean."""
    hour, minute = map(int, [*re.findall(r"\d+", written.replace("半", ":30")), "0"][:2])
    if half := re.search(r"([ap])\.?m", written):
        return {(hour % 12 + 12 * (half[1] == "p")) * 60 + minute}
    is_certain = hour > 12 or written.startswith("0")
    return {(hour * 60 + minute) % _DAY, *([] if is_certain else [((hour + 12) * 60 + minute) % _DAY])}
