"""Finds the built-in jobs: whatever `define_job` makes in this package."""

import pkgutil
from functools import cache
from importlib import import_module

from frontdesk import jobs
from frontdesk.jobs.definition import JobType


@cache
def built_in_jobs() -> dict[str, JobType]:
    modules = (import_module(each.name) for each in pkgutil.walk_packages(jobs.__path__, f"{jobs.__name__}."))
    found = [each for module in modules for each in vars(module).values() if isinstance(each, JobType)]
    return {each.name: each for each in found}
