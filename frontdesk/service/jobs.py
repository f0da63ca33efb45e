"""The built-in jobs, and those that `FRONTDESK_JOBS` adds."""

import importlib
import runpy
from functools import cache
from pathlib import Path

from frontdesk.domain.errors import SetupError
from frontdesk.jobs.built_in import built_in_jobs
from frontdesk.jobs.definition import JobType
from frontdesk.settings import Settings


def jobs_of(settings: Settings) -> dict[str, JobType]:
    jobs = dict(built_in_jobs())
    for source in settings.jobs:
        for job in [source] if isinstance(source, JobType) else _defined_in(str(source)):
            if job.name in jobs:
                raise SetupError(f"There is already a job named {job.name}. Give yours another name.")
            jobs[job.name] = job
    return jobs


@cache
def _defined_in(source: str) -> list[JobType]:
    is_file = source.endswith(".py")
    if is_file and not Path(source).is_file():
        raise SetupError(f"FRONTDESK_JOBS names {Path(source).absolute()}, which does not exist.")
    try:
        defined = runpy.run_path(source) if is_file else vars(importlib.import_module(source))
    except Exception as error:  # It is someone else's code.
        raise SetupError(
            f"FRONTDESK_JOBS: {source} cannot be loaded: {type(error).__name__}: {error}"
        ) from None
    if jobs := [each for each in defined.values() if isinstance(each, JobType)]:
        return jobs
    raise SetupError(f"FRONTDESK_JOBS: {source} defines no job. Put @define_job(…) above its function.")
