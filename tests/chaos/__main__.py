"""Runs the full trials, prints their counts, and exits non-zero if one fails."""

import argparse
import asyncio
import shutil
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from rich.console import Console
from rich.table import Table

from tests.chaos import patches
from tests.chaos.cluster import open_cluster
from tests.chaos.crashes import FAULTS, crashes
from tests.chaos.races import DECISION_FAULTS, ROOM_FAULTS, decisions, rooms
from tests.postgres import Postgres, programs


@dataclass(frozen=True)
class Run:
    database: str
    replicas: int
    size: int
    """Kills, or rounds."""
    without: Callable[[], None] | None = None
    """Switches the protection off. The run then passes only if it counts a fault."""

    @property
    def name(self):
        return f"{self.database} ×{self.replicas}" + (", protection off" if self.without else "")


TRIALS = {
    crashes: (
        FAULTS,
        Run("SQLite", 1, 200),
        Run("PostgreSQL", 2, 200),
        Run("SQLite", 1, 50, patches.no_write_keys),
        Run("PostgreSQL", 2, 50, patches.no_write_keys),
    ),
    # SQLite's one writer is a lock that cannot be switched off.
    decisions: (
        DECISION_FAULTS,
        Run("SQLite", 2, 20),
        Run("PostgreSQL", 3, 20),
        Run("PostgreSQL", 3, 20, patches.no_conditional_decision),
    ),
    rooms: (
        ROOM_FAULTS,
        Run("SQLite", 2, 1),
        Run("PostgreSQL", 3, 1),
        Run("SQLite", 2, 1, patches.no_overlap_constraint),
        Run("PostgreSQL", 3, 1, patches.no_overlap_constraint),
    ),
}


async def _run(trial, faults, run, postgres, seed):
    folder, began = Path(tempfile.mkdtemp(prefix="frontdesk-chaos-")), time.monotonic()
    print(f"{trial.__name__}: {run.name}, in {folder}", file=sys.stderr, flush=True)
    url = postgres.new_database() if run.database == "PostgreSQL" else None
    async with open_cluster(folder, url, seed) as cluster:
        counts = await trial(cluster, run.replicas, run.size, seed, [run.without] if run.without else [])
    passed = any(counts[fault] for fault in faults) == bool(run.without)
    if passed:
        shutil.rmtree(folder)
    verdict = "FAILED" if not passed else "caught" if run.without else "held"
    return {**counts, "seconds": round(time.monotonic() - began), "verdict": verdict}


def main():
    names = {trial.__name__: trial for trial in TRIALS}
    parser = argparse.ArgumentParser(prog="python -m tests.chaos", description=__doc__)
    parser.add_argument("--only", choices=names, help="run one trial")
    parser.add_argument("--seed", type=int, default=1)
    options, failed = parser.parse_args(), False
    if programs() is None:
        sys.exit("The trials need PostgreSQL's server programs (initdb and pg_ctl). Install postgresql.")
    with Postgres() as postgres:
        for trial in [names[options.only]] if options.only else TRIALS:
            faults, *runs = TRIALS[trial]
            columns = [asyncio.run(_run(trial, faults, run, postgres, options.seed)) for run in runs]
            table = Table(trial.__name__, *(run.name for run in runs))
            for count in columns[0]:
                table.add_row(count, *(str(column[count]) for column in columns))
            Console(width=120).print(table)
            failed |= any(column["verdict"] == "FAILED" for column in columns)
    sys.exit(failed)


if __name__ == "__main__":
    main()
