"""What the people of a trial sent and were promised, held against what the business tables contain."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field

from tests.chaos.model import MARK, mark

_MARKED = {"feedback": "feedback", "tickets": "issue_description", "bookings": "email"}
_WRITES = ("collect_feedback", "create_ticket", "book_meeting_room")


@dataclass
class Errand:
    """One thing to be written, or not. It is the person's own record: the desk's tables have no say in it."""

    mark: str
    allowed: bool = False
    """The words that allow the write were sent, so they may have arrived."""
    owed: bool = False
    """They were acknowledged."""
    edits: dict = field(default_factory=dict)
    turns: list = field(default_factory=list)
    """The id of each acknowledged turn."""


class Ledger:
    def __init__(self):
        self.errands = []

    def open(self, **known):
        self.errands.append(errand := Errand(mark(len(self.errands)), **known))
        return errand

    def count(self, cluster):
        written = defaultdict(list)
        for table, column in _MARKED.items():
            for row in cluster.rows(table):
                if found := MARK.search(getattr(row, column) or ""):
                    written[found[0]].append(row._asdict())
        turns, messages = {row.id: row for row in cluster.rows("turns")}, cluster.rows("messages")
        replies = Counter((row.thread_id, row.turn_number) for row in messages if row.role == "assistant")
        said = Counter(each for row in messages if row.role == "user" for each in MARK.findall(row.content))

        def is_answered(turn):
            ended_well = turn and turn.result and turn.result["status"] != "failed"
            return bool(ended_well) and replies[turn.thread_id, turn.number] == 1

        counts = Counter()
        for errand in self.errands:
            rows, own = written[errand.mark], [turns.get(turn_id) for turn_id in errand.turns]
            told_done = any(_reports_a_write(turn.result) for turn in own if turn and turn.result)
            as_allowed = [row for row in rows if errand.allowed and errand.edits.items() <= row.items()]
            counts["acknowledged messages and decisions"] += len(own)
            counts["writes"] += len(rows)
            counts["repeated writes"] += max(len(rows) - 1, 0)
            counts["unapproved writes"] += len(rows) - len(as_allowed)
            counts["approved but missing"] += errand.owed and not rows
            counts["acknowledged but unanswered"] += sum(not is_answered(turn) for turn in own)
            counts["messages stored twice"] += max(said[errand.mark] - 1, 0)
            counts["untrue replies"] += (errand.owed or told_done) and told_done != bool(rows)
        return counts


def _reports_a_write(result):
    return any(call["tool"] in _WRITES and call["status"] == "done" for call in result["tool_calls"])
