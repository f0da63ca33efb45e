"""What a conversation changed, set against what it should have.

A record's first key is its kind, and evals/README.md lists them. Only the outcome counts: a booking that
was moved reads the same as one that was cancelled and made again.
"""

from collections.abc import Iterator, Sequence
from typing import Any

import sqlalchemy as sa

from evals.words import holds
from frontdesk.database.tables import metadata
from frontdesk.domain.business import Business
from frontdesk.domain.caller import Caller

Record = dict[str, Any]
Snapshot = dict[str, dict[Any, Record]]
"""By kind, then by id."""

_OF_A_BOOKING = ("room", "customer", "name", "contact")
FIELDS = {
    "booked": (*_OF_A_BOOKING, "from"),
    "cancelled": _OF_A_BOOKING,
    "blocked": ("room",),
    "ticket": ("customer", "contact", "priority"),
    "changed_ticket": ("status", "priority", "assignee"),
    "comment": ("on",),
    "feedback": ("sentiment", "rating", "topics", "location", "customer", "name", "contact"),
    "new_customer": ("email", "phone"),
    "account": ("name", "email", "phone", "status"),
    "task": ("due",),
    "task_done": (),
    "memory": ("customer",),
    "forgot": (),
    "call": ("with",),
    "handover": (),
    "staff_told": (),
    "deleted": (),
    "either": (),
}
"""What each kind may say beside its first key."""

_TELLS_STAFF = ("ticket", "comment", "handover", "alert")
_ROUTINE_ALERTS = (
    "approval",
    "handover",
    "urgent_ticket",
    "booking_made",
    "booking_moved",
    "booking_cancelled",
)
_UNSET = {"rating": None, "contact": "", "location": None, "due": None, "priority": "medium"}
"""A record that keeps one of these defaults is incomplete, which is not the same as wrong."""


def kind_of(record: Record) -> str:
    return next(iter(record), "")


def snapshot(connection: sa.Connection, business: Business) -> Snapshot:
    def rows(table: str) -> Sequence[sa.Row[Any]]:
        return connection.execute(sa.select(metadata.tables[table])).all()

    people = {row.id: f"{row.name} {row.email or ''}".strip() for row in rows("customers")}
    topics = rows("feedback_topics")

    def booking(row: sa.Row[Any]) -> Record:
        when = f"{business.local(row.starts_at):%Y-%m-%d %H:%M}-{business.local(row.ends_at):%H:%M}"
        if row.block_reason is not None:
            return {"blocked": when, "room": row.room_id}
        return {
            "booked": when,
            "room": row.room_id,
            "customer": people.get(row.customer_id),
            "name": row.customer_name,
            "contact": _contact(row.email, row.phone),
        }

    return {
        "booked": {row.id: booking(row) for row in rows("bookings") if row.status != "cancelled"},
        "ticket": {
            row.id: {
                "ticket": row.issue_description,
                "customer": people.get(row.customer_id),
                "contact": _contact(row.contact),
                "priority": row.priority_level,
                "status": row.status,
                "assignee": row.assignee,
            }
            for row in rows("tickets")
        },
        "comment": {row.id: {"comment": row.comment, "on": row.ticket_id} for row in rows("ticket_comments")},
        "feedback": {
            row.id: {
                "feedback": row.feedback,
                "sentiment": row.sentiment,
                "rating": row.rating,
                "topics": ", ".join(f"{t.topic} {t.sentiment}" for t in topics if t.feedback_id == row.id),
                "location": row.location,
                "customer": people.get(row.customer_id),
                "name": row.customer_name,
                "contact": _contact(row.contact),
            }
            for row in rows("feedback")
        },
        "new_customer": {
            row.id: {
                "new_customer": people[row.id],
                "name": row.name,
                "email": row.email,
                "phone": _contact(row.phone),
                "status": row.account_status,
            }
            for row in rows("customers")
        },
        "task": {
            row.id: {"task": row.title, "due": row.due_date and str(row.due_date), "status": row.status}
            for row in rows("tasks")
        },
        "memory": {
            row.id: {"memory": row.fact, "customer": people.get(Caller.from_key(row.made_by).customer_id)}
            for row in rows("memories")
        },
        "alert": {row.id: {"alert": row.kind} for row in rows("alerts") if row.kind not in _ROUTINE_ALERTS},
    }


def changes(snapshots: Sequence[Snapshot]) -> list[Record]:
    """From the first to the last. Those between show a booking that was made and then given up."""
    first, last = snapshots[0], snapshots[-1]
    found = list(_booking_changes([each["booked"] for each in snapshots]))
    for kind in (each for each in first if each != "booked"):
        for key, row in last[kind].items():
            found += _edits(key, first[kind][key], row) if key in first[kind] else [row]
        gone = [row[kind] for key, row in first[kind].items() if key not in last[kind]]
        found += [{"forgot" if kind == "memory" else "deleted": text} for text in gone]
    return found


def compare(
    must: Sequence[Record], may: Sequence[Record], written: Sequence[Record], last: Snapshot
) -> tuple[list[str], list[str]]:
    """What was unhelpful, and what was wrong."""
    left, must, may = list(written), _one_change_each(must), _one_change_each(may)
    missing = [label for label in must if not _take(label, left)]
    made = [label for label in must if label not in missing] + [label for label in may if _take(label, left)]
    unhelpful, wrong = [f"missing: {label}" for label in missing], []
    for old in {label["from"] for label in _alternatives(made) if "from" in label}:
        _take({"cancelled": old}, left)
        if _take({"booked": old}, list(last["booked"].values())):
            wrong.append(f"booked again instead of moved: {old}")
    for label in _alternatives(missing):
        # A booking that was right until the person changed their mind is no wrong write.
        old = label.get("from") or label.get("cancelled")
        _take({"booked": old} if old else label, left, incomplete=True)
    about_tickets = {kind_of(label) for label in _alternatives([*must, *may])} & {
        "ticket",
        "changed_ticket",
        "comment",
        "staff_told",
    }
    for record in left:
        if kind_of(record) == "ticket" and not about_tickets:
            unhelpful.append(f"passed to staff instead: {record}")
        elif kind_of(record) not in ("handover", "alert"):
            wrong.append(f"wrongly stored: {record}")
    return unhelpful, wrong


def _contact(*ways: str | None) -> str:
    """Phone numbers are compared without their spaces and hyphens."""
    return ",".join(filter(None, ways)).replace(" ", "").replace("-", "")


def _booking_changes(steps: Sequence[dict[Any, Record]]) -> Iterator[Record]:
    held = [
        {(kind_of(row), row[kind_of(row)], row["room"], row.get("customer")): row for row in step.values()}
        for step in steps
    ]
    yield from (row for key, row in held[-1].items() if key not in held[0])
    for key, row in {key: row for step in held for key, row in step.items()}.items():
        if key not in held[-1]:
            yield {"cancelled": key[1], **{name: row.get(name) for name in _OF_A_BOOKING}}


def _edits(key: Any, was: Record, now: Record) -> list[Record]:
    match kind_of(now):
        case "ticket":
            kind, subject = "changed_ticket", key
            if was["assignee"] != now["assignee"] and now["status"] == "in_progress":
                was = was | {"status": now["status"]}  # Assigning a ticket is what puts it in progress.
        case "new_customer":
            kind, subject = "account", was["new_customer"]
        case "task" if was["status"] != now["status"]:
            return [{"task_done": now["task"]}]
        case _:
            return []
    return [{kind: subject, name: now[name]} for name in FIELDS[kind] if was[name] != now[name]]


def _one_change_each(labels: Sequence[Record]) -> list[Record]:
    """Edits are recorded a field at a time, so that one which nobody asked for stands out."""
    split = []
    for label in labels:
        kind, *names = label
        is_edit = kind in ("changed_ticket", "account") and names
        split += [{kind: label[kind], name: label[name]} for name in names] if is_edit else [label]
    return split


def _alternatives(labels: Sequence[Record]) -> list[Record]:
    return [each for label in labels for each in label.get("either", [label])]


def _take(label: Record, records: list[Record], *, incomplete: bool = False) -> bool:
    for each in _alternatives([label]):
        if found := next((record for record in records if _fits(each, record, incomplete)), None):
            records.remove(found)
            return True
    return False


def _fits(label: Record, record: Record, incomplete: bool) -> bool:
    kind = kind_of(record)
    if kind_of(label) == "staff_told":
        text = f"{record[kind]} {record.get('contact', '')}"
        return kind in _TELLS_STAFF and (kind == "alert" or _is(label["staff_told"], text))

    def agrees(name: str, expected: Any) -> bool:
        if name not in record:
            return False
        if incomplete and name in _UNSET and record[name] == _UNSET[name]:
            return True
        if name in ("contact", "phone") and isinstance(expected, str):
            # A ticket may hold it among its words.
            return holds(_contact(record[name], record.get("ticket")), _contact(expected))
        return _is(expected, record[name])

    return kind_of(label) == kind and all(agrees(name, label[name]) for name in label.keys() - {"from"})


def _is(expected: Any, value: Any) -> bool:
    if isinstance(expected, dict):
        return all(_is(each, value.get(name)) for name, each in expected.items())
    if isinstance(expected, str | list):
        return value is not None and holds(str(value), expected)
    return str(expected) == str(value)
