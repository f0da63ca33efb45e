"""The values in what is said of tickets, when there is no chat model: numbers, a name, a note, filters."""

import re
import unicodedata
from typing import Any

from frontdesk.jobs.console import MOST_TICKETS, use_console
from frontdesk.understanding.commands import Start
from frontdesk.understanding.grammar import Grammar
from frontdesk.understanding.grammar.numbers import whole
from frontdesk.understanding.phrases import has_cue, is_only
from frontdesk.understanding.reader import Situation

VALUES = Grammar("ticket_values")

_QUOTED = re.compile(r"""["“「'‘]([^"“”「」]+)["”」'’][.。]?""")


def read_change(start: Start, situation: Situation) -> list[Start]:
    """One request for each ticket, and for each change."""
    asking = situation.asking if start.do == "set" else None
    kind = situation.kind if start.do == "set" else start.kind
    if asking == "comment" or situation.role != "staff":
        return [start]
    order, comment = _with_comment(start.text, kind)
    assignee = _value("assignee", order) or (_value("name_alone", order) if asking == "assignee" else None)
    level = VALUES.meaning("level", _value("level", order.lower())) or start.slots.get("priority_level")
    if kind in ("assign", "priority"):
        both = {"assign": {"assignee": _someone(assignee)}, "priority": {"priority_level": level}}
        changes = {kind: both[kind]} | {each: slots for each, slots in both.items() if all(slots.values())}
    else:
        changes = {kind: {"comment": comment}}
    numbers = [] if "choice" in start.slots else _numbers(order)
    if len(numbers) > MOST_TICKETS or VALUES.finds("every_ticket", _folded(order)):
        return [Start(intent=use_console.name, kind="many_tickets", text=start.text)]
    points = (
        start.do == "start" and "choice" not in start.slots and not VALUES.finds("describes", _folded(order))
    )
    meant: list[int | None] = [*numbers] or [
        start.slots.get("ticket_id") or (situation.known.ticket_id if points else None)
    ]
    requests = [
        Start(
            intent=start.intent,
            kind=each,
            text=start.text,
            slots=_given(slots, ticket_id=number, choice=start.slots.get("choice")),
        )
        for number in meant
        for each, slots in changes.items()
    ]
    return [requests[0].model_copy(update={"do": start.do}), *requests[1:]]


def read_filters(start: Start, situation: Situation) -> list[Start]:
    text = _folded(start.text)
    subject = _value("subject", start.text)
    text = text.replace(_folded(subject), " ") if subject else text
    state = VALUES.meaning("state", _value("state", text))
    slots = _given(
        start.slots,
        subject=subject,
        assignee=_someone(_value("holder", start.text)),
        priority_level=VALUES.meaning("level", _value("level", text)),
        ticket_status=state or ("any" if VALUES.finds("any_state", text) else None),
    )
    return [start.model_copy(update={"slots": slots})]


def is_overnight(text: str) -> bool:
    return VALUES.finds("overnight", _folded(text))


def problem_in(text: str, customer_name: str | None, customer_id: int | None) -> str:
    """The words, less an "open a ticket for customer 3:" before them. Empty if that is all they say."""
    order, *rest = re.split(r"[:：](?!\d)", text, maxsplit=1)
    nameless = order.casefold().replace((customer_name or "").casefold(), "")
    if not (has_cue(order, "ticket") and is_only(nameless, "opens_ticket")):
        return text
    problem = "".join(rest).strip()
    has_other_number = set(re.findall(r"\d+", order)) - {str(customer_id)}
    return text if problem and has_other_number else problem


def _with_comment(text: str, kind: str) -> tuple[str, str | None]:
    """The order, and the note or reason that follows it, exactly as typed."""
    names = {
        "comment": ["dictated", "note"],
        "close": ["dictated", "reason"],
        "reopen": ["dictated", "reason"],
    }
    for name in names.get(kind, ()):
        if found := next(VALUES.matches(name, _folded(text)), None):
            comment = text[slice(*found.span("it"))].strip()
            quoted = _QUOTED.fullmatch(comment)
            return f"{text[: found.start('it')]} {text[found.end('it') :]}", quoted[1] if quoted else comment
    return text, None


def _numbers(order: str) -> list[int]:
    text = _folded(order)
    numbers = [whole(each["number"]) for each in VALUES.matches("number", text)]
    for span in VALUES.matches("span", text):
        numbers += range(*sorted([int(span["first"]), int(span["last"])]))[: MOST_TICKETS + 1]
        numbers.sort()
    return list(dict.fromkeys(filter(None, numbers)))


def _value(name: str, text: str) -> str | None:
    found = next(VALUES.matches(name, _folded(text)), None)
    return found and text[slice(*found.span("it"))].strip()


def _someone(name: str | None) -> str | None:
    return name and (VALUES.meaning("someone", _folded(name)) or name.lstrip("@"))


def _given(slots: dict[str, Any], **more: Any) -> dict[str, Any]:
    return {name: value for given in (slots, more) for name, value in given.items() if value}


def _folded(text: str) -> str:
    """Letter for letter, so that a value can be cut out as it was typed."""
    letters = (unicodedata.normalize("NFKC", each).lower() for each in text.replace("’", "'"))
    return "".join(new if len(new) == 1 else old for old, new in zip(text, letters, strict=True))
