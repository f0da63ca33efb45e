"""What a message asks to have done with tickets, and which ones it wants listed."""

import re
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from frontdesk.understanding.details import Details
from frontdesk.understanding.grammar import Grammar
from frontdesk.understanding.grammar.message import Message
from frontdesk.understanding.grammar.numbers import whole

TICKETS = Grammar("tickets")

CHANGES = ("close", "reopen", "priority", "comment", "assign")
"""The kinds of `support_request` that change a ticket which exists."""

_MOST_CLAUSES = 20
_QUOTED = re.compile(r"""["“「'‘]([^"“”「」]+)["”」'’][.。]?""")


@dataclass(frozen=True)
class Order:
    kind: str
    """One of `CHANGES`, or `show`."""
    ticket_ids: list[int]
    named: bool
    """Whether the word "ticket" is in it. If not, "it" or "#3" could be something else."""
    details: dict[str, Any]
    start: int
    end: int


class TicketTalk:
    """A message, folded letter for letter, so that a comment can be cut out of it exactly as typed."""

    def __init__(self, text: str) -> None:
        self.text = re.sub(r"[^\S\n]+", " ", text.strip())
        self.folded = "".join(map(_fold, self.text))

    def has(self, name: str) -> bool:
        return TICKETS.finds(name, self.folded)

    def orders(self) -> list[Order]:
        """The first run of orders that opens a clause. After a colon, words are only quoted."""
        breaks = sorted({0, *(found.end() for found in TICKETS.matches("clause", self.folded))})
        found: list[Order] = []
        for start in breaks[:_MOST_CLAUSES]:
            if found or ":" in self.folded[:start]:
                break
            while len(found) < _MOST_CLAUSES and (order := self._order_at(found[-1].end if found else start)):
                found.append(order)
        return found

    def answer(self, name: str) -> Order | None:
        """The whole message, as one of those patterns."""
        for match in self._matches(name, 0):
            if self.skip_lead(match.end()) == len(self.text):
                return self._order("", match, 0)
        return None

    def ticket_before(self, position: int) -> int | None:
        found = max(TICKETS.matches("context", self.folded[:position]), key=re.Match.end, default=None)
        return int(found["number"]) if found else None

    def skip_lead(self, position: int) -> int:
        """Past the pauses, joining words and courtesies that stand there."""
        while (ahead := self._lead_ends(position)[-1]) > position:
            position = ahead
        return position

    def filters(self) -> tuple[Details, bool]:
        """Which tickets, and whether the message asks for a list of them and for nothing else."""
        rest = self.folded
        found: dict[str, Any] = {}
        for name in ("by_subject", "by_assignee", "by_state", "by_level"):
            if match := next(TICKETS.matches(name, rest), None):
                found |= self._details(match)
                rest = rest[: match.start()] + " " * len(match[0]) + rest[match.end() :]
        if self.has("of_any_state"):
            found.setdefault("ticket_status", "any")
        for pattern in (*TICKETS.patterns("list_words"), *TICKETS.patterns("list_noun")):
            rest = pattern.sub(" ", rest)
        return Details(**found), self.has("list_noun") and not any(map(str.isalnum, rest))

    def _lead_ends(self, position: int) -> list[int]:
        found = (pattern.match(self.folded, position) for pattern in TICKETS.patterns("lead"))
        return sorted(match.end() for match in found if match)

    def _matches(self, name: str, start: int) -> list[re.Match[str]]:
        begins = dict.fromkeys([self.skip_lead(start), start])
        found = (pattern.match(self.folded, begin) for begin in begins for pattern in TICKETS.patterns(name))
        return [match for match in found if match]

    def _order_at(self, start: int) -> Order | None:
        found = (
            self._order(kind, match, start)
            for kind in (*CHANGES, "show")
            for match in self._matches(kind, start)
        )
        return next(found, None)

    def _order(self, kind: str, match: re.Match[str], start: int) -> Order:
        ref, details = match.groupdict().get("ref") or "", self._details(match)
        if pick := next(TICKETS.matches("pick", ref), None):
            details["choice"] = TICKETS.meaning("place", pick["place"])
        numbers = [] if pick else [whole(each["number"]) for each in TICKETS.matches("number", ref)]
        for span in TICKETS.matches("span", ref):
            numbers += range(*sorted([int(span["first"]), int(span["last"])]))[:_MOST_CLAUSES]
            numbers.sort()
        ids = list(dict.fromkeys(filter(None, numbers)))
        return Order(kind, ids, TICKETS.finds("mention", ref), details, start, match.end())

    def _details(self, match: re.Match[str]) -> dict[str, Any]:
        groups = {name: words for name, words in match.groupdict().items() if words}
        written = {name: self.text[slice(*match.span(name))].strip() for name in groups}
        comment = written.get("comment") or written.get("said") or ""
        quoted = _QUOTED.fullmatch(comment)
        details = {
            "comment": quoted[1] if quoted else comment,
            "assignee": next((each for each in ("me", "nobody") if each in groups), None)
            or TICKETS.meaning("someone", groups.get("assignee", "").strip())
            or written.get("assignee", "").lstrip("@"),
            "priority_level": TICKETS.meaning("level", groups.get("level"))
            or TICKETS.meaning("shift", groups.get("shift")),
            "ticket_status": TICKETS.meaning("state", groups.get("state")),
            "subject": written.get("subject"),
        }
        return {name: value for name, value in details.items() if value}


@lru_cache(maxsize=4096)
def _fold(letter: str) -> str:
    folded = Message(letter).folded
    return folded if len(folded) == 1 else letter
