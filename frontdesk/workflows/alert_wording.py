"""Words an alert, in the business's language, and fits several into one message."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any
from urllib.parse import quote

import sqlalchemy as sa

from frontdesk.domain.business import Business
from frontdesk.understanding.phrasebook import Phrasebook
from frontdesk.workflows.phrasebook import phrasebook

URGENT = ("safety", "handover")
"""These go at once and come first."""

_QUOTED, _QUOTED_BRIEFLY = 1500, 300
_MOST_IN_FULL = 5
# Chat services read these as mentions, links and styles even in plain text. Their wide forms mean nothing.
_MARKUP = re.compile(r"[@<>\[\]*`~|\\]|&(?=#?\w+;)|(?<![^\W_])_|_(?![^\W_])")
_TO_WIDE = 0xFEE0
_UNSEEN = re.compile("[\u202a-\u202e\u2066-\u2069]")
_FACTS = """
    booking_id cause count day end_time name negative problem rating room severity start_time subject
    summary ticket_id title tool words workflow
"""
_BLANK = dict.fromkeys(_FACTS.split(), "")
"""For the facts that an alert lacks, since one that cannot be worded would block the rest."""


@dataclass(frozen=True)
class Worded:
    title: str
    text: str
    brief: str
    link: str
    """Within the console."""


def word(alert: sa.Row[Any], business: Business) -> Worded:
    say, kind = phrasebook(business.language), alert.kind
    facts = _BLANK | {name: _line(value) for name, value in alert.facts.items() if value is not None}
    said = facts["words"] or facts["summary"]
    facts["quote"] = say.quote(said, _QUOTED) if said else ""
    facts["guest"] = facts["name"] and say("alerts.guest", name=facts["name"])
    facts["name"] = facts["name"] or say("alerts.nameless")
    facts["severity"] = say(f"alerts.{facts['severity'] or 'medium'}")
    facts["rating"] = facts["rating"] and say("alerts.rating", rating=facts["rating"])
    facts["cause"] = facts["cause"] and say(f"alerts.stranded_{facts['cause']}")
    for name in ("further", "minutes"):
        facts[name] = say(f"alerts.{name}", count=alert.facts[name]) if alert.facts.get(name) else ""
    if room := next((each for each in business.rooms if each.id == alert.facts.get("room_id")), None):
        facts["room"] = _line(room.name_in(say.language))
    facts["when"] = _when(say, facts["start_time"], facts["end_time"])
    title, text = say(f"alerts.{kind}_title", **facts), say(f"alerts.{kind}", **facts)
    if len(business.locations) > 1 and (place := business.location(alert.location)):
        title = say("alerts.at", title=title, location=place.name_in(say.language))
    brief = say.quote(said, _QUOTED_BRIEFLY) if said else _line(text)[:_QUOTED_BRIEFLY]
    parts = [text, alert.facts.get("report", ""), *_plan_lines(say, alert.facts.get("plan", {}))]
    return Worded(title, "\n".join(filter(None, parts)).strip(), brief, _link(alert))


def message(
    alerts: Sequence[sa.Row[Any]], business: Business, console: str, *, room: int, verbatim: bool
) -> tuple[str, str]:
    """A title and a body of at most `room` bytes. Only e-mail can be trusted with the words `verbatim`."""
    say, shown = phrasebook(business.language), str if verbatim else _defused
    worded = [
        word(each, business) for each in sorted(alerts, key=lambda each: (each.kind not in URGENT, each.id))
    ]
    first = worded[0]
    title = (
        first.title if len(worded) == 1 else say("alerts.gathered", title=first.title, count=len(worded) - 1)
    )
    title = shown(say("alerts.subject", business=business.name, title=title))
    room -= _size(title) + 2
    if len(worded) == 1:
        link = f"\n\n{console}{first.link}"
        return title, _cut(shown(first.text), room - _size(link)) + link
    whole = "\n\n".join(shown(f"{each.title}\n{each.text}\n") + console + each.link for each in worded)
    if len(worded) <= _MOST_IN_FULL and _size(whole) <= room:
        return title, whole
    lines = [shown(say("alerts.brief", title=each.title, brief=each.brief)) for each in worded]
    link = f"\n\n{console}#/inbox"
    room -= _size(f"\n{say('alerts.more', count=len(lines))}{link}")
    fitting = []
    for line in lines:
        if (room := room - _size(line) - 1) >= 0:
            fitting.append(line)
    if left_out := len(lines) - len(fitting):
        fitting.append(say("alerts.more", count=left_out))
    return title, "\n".join(fitting) + link


def _when(say: Phrasebook, start: str, end: str) -> str:
    minute, day = len("2027-01-05 09:00"), len("2027-01-05 ")
    return say("alerts.span", start=start[:minute], end=end[day if end[:day] == start[:day] else 0 : minute])


def _plan_lines(say: Phrasebook, plan: dict[str, list[str]]) -> list[str]:
    stages = [
        say(f"alerts.{stage}", steps=say.sentences(*map(_line, steps))) for stage, steps in plan.items()
    ]
    return [f"\n{stages[0]}", *stages[1:], say("alerts.drafted")] if stages else []


def _link(alert: sa.Row[Any]) -> str:
    facts = alert.facts
    places = {
        "feedback/reports": facts.get("report_id"),
        "inbox/approval": facts.get("approval_id"),
        "inbox/unknown": facts.get("write_id", "") if alert.kind == "unknown_write" else None,
        "inbox/complaint": alert.feedback_id,
        "customers/tickets": alert.ticket_id,
        "rooms": str(facts["start_time"])[:10] if "start_time" in facts else None,
        "conversations": None if alert.kind == "approval" else alert.thread_id,
    }
    found = (f"#/{place}/{quote(str(name), safe='')}" for place, name in places.items() if name is not None)
    return next(found, "#/inbox").rstrip("/")


def _line(value: Any) -> str:
    """On one line, so that a customer's words cannot pass for a line of ours."""
    seen = "".join(
        " " if unicodedata.category(each) == "Cc" else each for each in _UNSEEN.sub("", str(value))
    )
    return " ".join(seen.split())


def _defused(text: str) -> str:
    return _MARKUP.sub(lambda found: chr(ord(found[0]) + _TO_WIDE), text)


def _size(text: str) -> int:
    return len(text.encode())


def _cut(text: str, room: int) -> str:
    return text if _size(text) <= room else text.encode()[: max(room - 3, 0)].decode(errors="ignore") + "…"
