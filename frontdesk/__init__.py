"""Frontdesk's public Python API. `frontdesk.testing` is the rest of it; all else may change."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from frontdesk.jobs.definition import define_job, use_tool
    from frontdesk.jobs.job import Ask, Finish, Job, Steps
    from frontdesk.standalone import build_graph

__all__ = ["Ask", "Finish", "Job", "Steps", "build_graph", "define_job", "use_tool"]

_HOMES = {
    "build_graph": "frontdesk.standalone",
    "define_job": "frontdesk.jobs.definition",
    "use_tool": "frontdesk.jobs.definition",
}


def __getattr__(name: str) -> Any:
    # On first use, so that `frontdesk --help` does not wait for LangGraph.
    if name not in __all__:
        raise AttributeError(f"frontdesk has no {name}; it has {', '.join(__all__)}.")
    return getattr(import_module(_HOMES.get(name, "frontdesk.jobs.job")), name)
