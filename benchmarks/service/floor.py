"""What no desk built on these libraries can go below, in milliseconds of one process."""

from statistics import median
from typing import Any, TypedDict

from langchain_openai import ChatOpenAI
from langgraph.graph import START, StateGraph
from pydantic import SecretStr

from benchmarks.service.clients import LOOK_UP
from benchmarks.service.contenders import Stage
from benchmarks.service.growth import Job
from benchmarks.service.load import timed
from frontdesk.domain.caller import OWNER
from frontdesk.domain.calls import call_to
from frontdesk.domain.clock import system_clock
from frontdesk.service.assembly import open_services

_LOOK_UP_STEPS = 6
_SAMPLES = 200


class _Nothing(TypedDict, total=False):
    nothing: None


async def floor(stage: Stage) -> dict[str, float]:
    async def step(state: _Nothing) -> Any:
        return {}

    steps = [(f"step{number}", step) for number in range(_LOOK_UP_STEPS)]
    graph = StateGraph(_Nothing).add_sequence(steps).add_edge(START, "step0").compile()
    model = ChatOpenAI(model="scripted", api_key=SecretStr("scripted"), base_url=f"{stage.model.url}/v1")
    history = call_to("customers.get_complete_history", customer_id=2)
    async with open_services(stage.new_business(), system_clock) as (services, *_):
        jobs: dict[str, Job] = {
            "six empty nodes": lambda: graph.ainvoke({}),
            "one tool call in process": lambda: services.gate.call(history, OWNER),
            "one call to the instant model": lambda: model.ainvoke(LOOK_UP),
        }
        return {name: median([await timed(job) for _ in range(_SAMPLES)]) for name, job in jobs.items()}
