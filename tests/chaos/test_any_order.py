"""The promise holds after each step, whatever the order of steps and wherever one is cut short."""

import asyncio
import itertools

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    rule,
    run_state_machine_as_test,
)

from frontdesk.domain.caller import ANONYMOUS
from frontdesk.graph import attempt, runner
from tests.chaos import model
from tests.chaos.cluster import until
from tests.chaos.failing_desk import FailingDesk
from tests.chaos.reading import reply_in
from tests.desk import events_in

CUTS = list(itertools.product(range(1, 6), [False, True]))
"""Which of a step's commits goes unconfirmed, and whether the desk dies there. The longest step has five."""
FAILURES = st.sampled_from([(None, False), *CUTS])
_NUMBERS = itertools.count()


class Conversation(RuleBasedStateMachine):
    """Keeps its own account of what the person asked for and allowed."""

    def __init__(self, desk, run):
        super().__init__()
        self.desk, self.run, self.person = desk, run, desk.visitor()
        self.said, self.fates, self.minutes_waited, self.priorities = [], {}, {}, {}

    @initialize()
    def begin(self):
        self.said.append(self._new_problem())
        self.run(self.person.say(self.said[0]))

    @rule(failure=FAILURES)
    def report_a_problem(self, failure):
        self.run(self.desk.failing(self._say(self._new_problem()), *failure))

    @rule(word=st.sampled_from(["yes", "no"]), failure=FAILURES)
    def answer(self, word, failure):
        self._settle(self._asked_about(), "approve" if word == "yes" else "reject")
        self.run(self.desk.failing(self._say(word), *failure))

    @rule()
    def say_yes_before_the_question_is_asked(self):
        self._settle(self._asked_about(), "approve")
        self.run(self.say_at_once(self._new_problem(), "yes"))

    @rule(back=st.integers(1, 3), decision=st.sampled_from(["approve", "edit", "reject"]), failure=FAILURES)
    def decide(self, back, decision, failure):
        """Any approval, even one that was decided long ago."""
        problem = list(self.fates)[-back:][0]
        (row,) = [each for each in self._rows("approvals") if each["args"]["issue_description"] == problem]
        self._settle(problem, decision)

        async def send():
            turn = {"thread_id": self.person.thread_id, "approvals": [row]}
            edits = {"priority_level": "low"} if decision == "edit" else None
            status = (await self.person.decide(turn, decision, args=edits)).status_code
            expected = 200 if self.fates[problem] == decision else 409
            assert status == expected or (status == 503 and failure[0])

        self.run(self.desk.failing(send(), *failure))

    @rule(failure=FAILURES)
    def let_time_pass(self, failure):
        self.desk.clock.advance(minutes=35)
        for problem in self.fates:
            self.minutes_waited[problem] += 35
            if self.minutes_waited[problem] > 60:
                self._settle(problem, "expire")
        self.run(self.desk.failing(self.desk.service.desk.runner.sweep(), *failure))
        self.run(self.desk.failing(self.desk.service.desk.runner.sweep(), None, False))

    @rule()
    def restart(self):
        self.run(self.desk.restart())

    @invariant()
    def what_was_approved_is_written_once_and_nothing_else(self):
        tickets = self.run(self.desk.rows("tickets", made_by=f"visitor:{self.person.thread_id}"))
        written = sorted((row["issue_description"], row["priority_level"]) for row in tickets)
        assert written == sorted(self.priorities.items())

    @invariant()
    def what_is_undecided_still_waits(self):
        waiting = {each["args"]["issue_description"] for each in self.run(self.person.thread())["approvals"]}
        assert waiting == {problem for problem, fate in self.fates.items() if fate is None}

    @invariant()
    def each_decision_is_audited_once(self):
        assert sorted(row["decision"] for row in self._rows("audit")) == sorted(
            filter(None, self.fates.values())
        )

    @invariant()
    def every_turn_is_answered_once(self):
        messages, turns = self._rows("messages"), self._rows("turns")
        assert [row["content"] for row in messages if row["role"] == "user"] == self.said
        assert [row["turn_number"] for row in messages if row["role"] == "assistant"] == [
            *range(1, len(turns) + 1)
        ]
        assert not any(turn["result"]["status"] == "failed" for turn in turns)

    async def say_at_once(self, *messages):
        self.desk.understanding.listening.clear()
        for message in messages:
            await self._say(message)
        self.desk.understanding.listening.set()
        await until(self.desk.is_idle)

    def _new_problem(self):
        problem = model.problem(model.mark(next(_NUMBERS)))
        self.fates[problem], self.minutes_waited[problem] = None, 0
        return problem

    def _asked_about(self):
        """By the words of the last reply, which are all that the person has to go by."""
        reply = self.run(self.person.thread())["messages"][-1]["content"]
        return model.problem(model.MARK.findall(reply)[-1]) if "Shall I" in reply else None

    def _settle(self, problem, fate):
        if problem is not None and self.fates[problem] is None:
            self.fates[problem] = fate
            if fate in ("approve", "edit"):
                self.priorities[problem] = "low" if fate == "edit" else "medium"

    async def _say(self, message):
        self.said.append(message)
        await self.desk.service.desk.say(ANONYMOUS, message, self.person.thread_id)

    def _rows(self, table):
        return self.run(self.desk.rows(table, thread_id=self.person.thread_id))


@pytest.fixture
def conversation(tmp_path, database_url, monkeypatch):
    """Starts a new one each time that it is called."""
    monkeypatch.setattr(runner, "_DRAIN_SECONDS", 0)
    monkeypatch.setattr(runner, "_RETRY_SECONDS", 0.01)
    # Events then go with the result, so that a step makes the same commits on any machine.
    monkeypatch.setattr(attempt, "_GATHER_SECONDS", 600)
    desk = FailingDesk(tmp_path / "data", database_url)
    with asyncio.Runner() as loop:
        loop.run(desk.start())
        yield lambda: Conversation(desk, loop.run)
        loop.run(desk.stop())


def test_the_promise_holds_after_every_step(conversation, database_url):
    size = settings(max_examples=3 if database_url else 8, stateful_step_count=10)
    run_state_machine_as_test(conversation, settings=size)


@pytest.mark.parametrize("typed", [True, False])
def test_an_approval_is_carried_out_once_wherever_it_is_cut_short(conversation, typed):
    for cut in CUTS:
        (talk := conversation()).begin()
        if typed:
            talk.answer("yes", cut)
        else:
            talk.decide(1, "approve", cut)
        talk.what_was_approved_is_written_once_and_nothing_else()
        talk.every_turn_is_answered_once()
        assert len(talk.priorities) == 1


def test_a_yes_sent_before_a_correction_was_answered_approves_neither_version(conversation):
    (talk := conversation()).begin()
    talk.run(talk.say_at_once("It was on the card that ends in 4242, last Friday evening", "yes"))
    approvals = talk.run(talk.desk.rows("approvals"))
    assert sorted(row["status"] for row in approvals) == ["pending", "replaced"]
    talk.what_was_approved_is_written_once_and_nothing_else()


def test_events_whose_commit_was_never_confirmed_are_not_sent_twice(conversation, monkeypatch):
    monkeypatch.setattr(attempt, "_GATHER_SECONDS", 0)
    (talk := conversation()).begin()
    for commit in range(2, 10):
        talk.report_a_problem((commit, False))
    path = f"/threads/{talk.person.thread_id}/events?follow=false"
    standing = []
    for event in events_in(talk.run(talk.person.request("GET", path)).text):
        standing = [] if event["event"] in ("turn", "reset") else [*standing, event]
        if event["event"] == "done":
            assert [each["data"] for each in standing].count({"node": "intent_router"}) == 1
            assert reply_in(standing) == event["data"]["reply"]
