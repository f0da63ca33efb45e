"""The graph."""

import logging
from collections.abc import Awaitable, Callable
from typing import Any, Literal, TypedDict

from langgraph.checkpoint.base import BaseCheckpointSaver
from langgraph.errors import GraphInterrupt
from langgraph.graph import END, START, StateGraph
from langgraph.graph.state import CompiledStateGraph
from langgraph.runtime import Runtime, get_runtime

from frontdesk.checkpoints.records import Approval
from frontdesk.domain.spans import timed
from frontdesk.jobs.job import Analyze, UseTool
from frontdesk.nodes.analyze import analyze
from frontdesk.nodes.extract import extract
from frontdesk.nodes.facts import facts_in
from frontdesk.nodes.human_interrupt import human_interrupt
from frontdesk.nodes.intent_router import intent_router
from frontdesk.nodes.plan import plan
from frontdesk.nodes.respond import respond
from frontdesk.nodes.state import Input, State, Update, Verdict
from frontdesk.nodes.tool_call import tool_call
from frontdesk.nodes.turn import Turn
from frontdesk.understanding.reader import Reading

log = logging.getLogger(__name__)

Graph = CompiledStateGraph[State, Any, Input, State]
TurnOf = Callable[[State, Runtime[Any]], Awaitable[Turn]]
"""Finds the turn that a run belongs to, from its context."""


class _Signs(TypedDict, total=False):
    """All that an edge reads of the state. Building the whole of it again would slow each step."""

    reading: Reading | None
    verdict: Verdict | None
    step: UseTool | Analyze | None
    approved: str | None
    showing: Approval | None


def build_graph(
    turn_of: TurnOf, context: type[Any], checkpointer: BaseCheckpointSaver[Any] | None = None
) -> Graph:
    graph = StateGraph(State, context_schema=context, input_schema=Input)
    for node in (intent_router, extract, plan, tool_call, human_interrupt, analyze, respond):
        graph.add_node(node.__name__, _bound(node, turn_of))
    graph.add_conditional_edges(START, _message_or_decision)
    graph.add_edge("intent_router", "extract")
    graph.add_edge("extract", "plan")
    graph.add_conditional_edges("plan", _next_step)
    graph.add_edge("tool_call", "plan")
    graph.add_conditional_edges("human_interrupt", _approved_or_not)
    graph.add_edge("analyze", "plan")
    graph.add_conditional_edges("respond", _pause_or_end)
    return graph.compile(checkpointer, name="frontdesk")


async def _message_or_decision(state: Input) -> Literal["intent_router", "human_interrupt"]:
    # `update_state` follows this edge too, outside any run.
    turn = getattr(get_runtime(), "context", None)
    has_no_message = isinstance(turn, Turn) and (turn.decided or turn.nobody_came)
    return "human_interrupt" if has_no_message else "intent_router"


async def _next_step(
    state: _Signs,
) -> Literal["human_interrupt", "extract", "tool_call", "analyze", "respond"]:
    if state.get("verdict") is not None:
        return "human_interrupt"
    if state.get("step") is None:
        return "respond" if state.get("reading") is None else "extract"
    return "analyze" if isinstance(state["step"], Analyze) else "tool_call"


async def _approved_or_not(state: _Signs) -> Literal["tool_call", "plan"]:
    return "tool_call" if state.get("approved") else "plan"


async def _pause_or_end(state: _Signs) -> Literal["human_interrupt", "__end__"]:
    return "human_interrupt" if state.get("showing") else END  # type: ignore[return-value]


def _bound(node: Callable[[State, Turn], Awaitable[Update]], turn_of: TurnOf) -> Any:
    async def run(state: State, runtime: Runtime[Any]) -> Update:
        turn = await turn_of(state, runtime)
        log.debug("Turn %s: %s", turn.id, node.__name__)
        turn.emit("step", {"node": node.__name__})
        with timed("node", node.__name__) as span:
            try:
                update = await node(state, turn)
            except GraphInterrupt:
                span.facts["paused"] = True
                raise
            span.facts |= facts_in(node.__name__, update)
        return update

    return run
