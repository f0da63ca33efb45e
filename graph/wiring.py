"""The graph."""

import logging
from collections.abc import Awaitable, Callable
from typing import Any, Literal, get_args, get_type_hints

from langgraph.checkpoint.base import BaseCheckpointSaver
from langgraph.errors import GraphInterrupt
from langgraph.graph import START, StateGraph
from langgraph.graph.state import CompiledStateGraph
from langgraph.runtime import Runtime
from langgraph.types import Command

from domain.spans import timed
from jobs.job import Analyze
from nodes.analyze import analyze
from nodes.extract import extract
from nodes.facts import facts_in
from nodes.human_interrupt import human_interrupt
from nodes.intent_router import intent_router
from nodes.plan import plan
from nodes.respond import respond
from nodes.state import Input, State, Update
from nodes.tool_call import tool_call
from nodes.turn import Turn

log = logging.getLogger(__name__)

Graph = CompiledStateGraph[State, Any, Input, State]
TurnOf = Callable[[State, Runtime[Any]], Awaitable[Turn]]
"""Finds the turn that a run belongs to, from its context."""
Node = Callable[[State, Turn], Awaitable[Update]]


def _after_plan(state: State) -> Literal["human_interrupt", "tool_call", "analyze", "respond"]:
    if state.verdict is not None:
        return "human_interrupt"
    if state.step is None:
        return "respond"
    return "analyze" if isinstance(state.step, Analyze) else "tool_call"


def _after_interrupt(state: State) -> Literal["tool_call", "plan"]:
    return "tool_call" if state.approved else "plan"


def _after_reply(state: State) -> Literal["human_interrupt", "__end__"]:
    return "human_interrupt" if state.showing else "__end__"


_NEXT: dict[Node, str | Callable[[State], str]] = {
    intent_router: "extract",
    extract: "plan",
    plan: _after_plan,
    tool_call: "plan",
    human_interrupt: _after_interrupt,
    analyze: "plan",
    respond: _after_reply,
}


def build_graph(
    turn_of: TurnOf, context: type[Any], checkpointer: BaseCheckpointSaver[Any] | None = None
) -> Graph:
    graph = StateGraph(State, context_schema=context, input_schema=Input)
    graph.add_conditional_edges(START, _message_or_decision)
    for node, following in _NEXT.items():
        if isinstance(following, str):
            graph.add_node(node.__name__, _bound(node, turn_of)).add_edge(node.__name__, following)
        else:
            # A node that names its successor costs less than one with a conditional edge.
            choices = get_args(get_type_hints(following)["return"])
            graph.add_node(node.__name__, _bound(node, turn_of, following), destinations=choices)
    return graph.compile(checkpointer, name="frontdesk")


async def _message_or_decision(
    state: Input, runtime: Runtime[Any]
) -> Literal["intent_router", "human_interrupt"]:
    turn = runtime.context
    has_no_message = isinstance(turn, Turn) and (turn.decided or turn.nobody_came)
    return "human_interrupt" if has_no_message else "intent_router"


def _bound(node: Node, turn_of: TurnOf, choose: Callable[[State], str] | None = None) -> Any:
    async def run(state: State, runtime: Runtime[Any]) -> Any:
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
        changes = {name: value for name, value in update.items() if value is not getattr(state, name)}
        return Command(update=changes, goto=choose(state.model_copy(update=changes))) if choose else changes

    return run
