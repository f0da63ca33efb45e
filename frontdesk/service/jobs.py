"""The built-in jobs, and those that `FRONTDESK_JOBS` adds."""

import importlib
import runpy
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from frontdesk.domain.errors import SetupError
from frontdesk.jobs.catalog import JOBS
from frontdesk.jobs.custom import CustomJob
from frontdesk.jobs.intents import built_in_intents
from frontdesk.jobs.job import JobType
from frontdesk.settings import Settings
from frontdesk.understanding.reader import Intent


@dataclass(frozen=True)
class Catalog:
    jobs: dict[str, JobType]
    intents: dict[str, Intent]


def catalog_of(settings: Settings) -> Catalog:
    catalog = Catalog(dict(JOBS), dict(built_in_intents()))
    for source in settings.jobs:
        for job in [source] if isinstance(source, CustomJob) else _defined_in(str(source)):
            if job.intent.name in catalog.jobs:
                raise SetupError(f"There is already a job named {job.intent.name}. Give yours another name.")
            catalog.jobs[job.intent.name], catalog.intents[job.intent.name] = job.type, job.intent
    return catalog


@cache
def _defined_in(source: str) -> list[CustomJob]:
    is_file = source.endswith(".py")
    if is_file and not Path(source).is_file():
        raise SetupError(f"FRONTDESK_JOBS names {Path(source).absolute()}, which does not exist.")
    try:
        defined = runpy.run_path(source) if is_file else vars(importlib.import_module(source))
    except Exception as error:  # It is someone else's code.
        raise SetupError(
            f"FRONTDESK_JOBS: {source} cannot be loaded: {type(error).__name__}: {error}"
        ) from None
    if jobs := [each for each in defined.values() if isinstance(each, CustomJob)]:
        return jobs
    raise SetupError(f"FRONTDESK_JOBS: {source} defines no job. Put @define_job(…) above its function.")
