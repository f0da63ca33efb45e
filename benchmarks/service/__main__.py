"""Runs the benchmark, and prints it as Markdown. Read the ratios: the figures are one machine's."""

import argparse
import asyncio
import os
import platform
import sys
import time
from collections.abc import Mapping
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.room_search import room_search
from benchmarks.service import bulk, costs, growth
from benchmarks.service.contenders import NAMES, ROOT, Stage
from benchmarks.service.database_cost import database_cost
from benchmarks.service.floor import floor
from benchmarks.service.load import CLIENTS, Figures, measure
from benchmarks.service.processes import running
from tests.postgres import Postgres

_OTHER_PARTS = (
    "memory",
    "tokens",
    "database-cost",
    "long-thread",
    "many-threads",
    "room-search",
    "import",
    "erasure",
    "soak",
)
_ON_REQUEST = ("floor", "long-thread-tuned")
_RIVALS = (("frontdesk", "frontdesk-stdio", "tuned"), ("frontdesk-postgresql", "aegra"))
_HEADLINES = [*_RIVALS[0], *_RIVALS[1], "memory", "tokens"]
_PEERS = ("tutorial-stdio", "tutorial-http", "tuned", "dev", "aegra")


async def main(parts: list[str], seconds: float, samples: int, soak_seconds: float) -> None:
    began = time.perf_counter()
    with ExitStack() as stack:
        scratch = Path(stack.enter_context(TemporaryDirectory(prefix="frontdesk-bench-")))
        command = [sys.executable, "-m", "benchmarks.service.model"]
        model = stack.enter_context(running(command, scratch, {"PYTHONPATH": str(ROOT)}, "/control"))
        wants_postgres = {"aegra", "database-cost", "frontdesk-postgresql"} & set(parts)
        stage = Stage(scratch, model, stack.enter_context(Postgres(durable=True)) if wants_postgres else None)
        _say(f"{os.cpu_count()} cores, Python {platform.python_version()}, {CLIENTS} clients\n")
        if names := [name for name in NAMES if name in parts]:
            await _compare(names, stage, seconds, samples)
        if "memory" in parts:
            _say(f"- With no model, in use in both languages: {await costs.memory(stage)}")
        if "tokens" in parts:
            _say(f"- Tokens sent for a look-up and a booking: {await costs.tokens(stage)}")
        if "floor" in parts:
            _say("- Floor: " + ", ".join(f"{name} {ms:.1f} ms" for name, ms in (await floor(stage)).items()))
        if "database-cost" in parts:
            _say(f"- A turn costs PostgreSQL {await database_cost(stage, seconds / 3)}")
        for part, name in (("long-thread", "frontdesk"), ("long-thread-tuned", "tuned")):
            if part in parts:
                _say(
                    f"- One thread of 500 turns, {NAMES[name]}: {await growth.long_thread(name, stage, 500)}"
                )
        if "many-threads" in parts:
            _say(
                f"- 100,000 stored threads against 10,000: "
                f"{await growth.many_threads(stage, 10_000, 100_000)}"
            )
        if "room-search" in parts:
            _say(f"- A room search among 50,000 bookings against 5,000: {await room_search()}")
        for kind, few in (("plain", 500), ("labelled", 10_000)) if "import" in parts else ():
            figures = await bulk.importing(stage, few, 10 * few, labelled=kind == "labelled")
            _say(f"- An import of {10 * few:,} {kind} reviews against {few:,}: {figures}")
        if "erasure" in parts:
            _say(
                f"- An erasure among 10,000 threads against 1,000: {await bulk.erasure(stage, 1000, 10_000)}"
            )
        for line in await growth.soak(stage, 1000, soak_seconds) if "soak" in parts else ():
            _say(f"- 1,000 open streams, {soak_seconds:.0f} s of load: {line}")
    _say(f"\nIt took {(time.perf_counter() - began) / 60:.1f} minutes.")


async def _compare(names: list[str], stage: Stage, seconds: float, samples: int) -> None:
    _say(
        "| | Turns a second | CPU ms a turn | Look-up ms | Booking ms "
        "| Model calls | MB | With its servers | Start s |"
    )
    _say("|---|" + "---:|" * 8)
    measured: dict[str, Figures] = {}
    alone = [(name,) for name in names if not any(name in rivals for rivals in _RIVALS)]
    for group in _RIVALS:
        measured |= await measure([name for name in group if name in names], stage, seconds, samples)
    for one in alone:
        measured |= await measure(one, stage, seconds / 6, samples)  # No ratio rests on their turns a second.
    for name, each in measured.items():
        _say(
            f"| {NAMES[name]} | {each.turns_a_second:.1f} | {each.cpu_ms_a_turn:.1f} | {each.look_up_ms:.0f} "
            f"| {each.booking_ms:.0f} | {each.model_calls[0]:g} and {each.model_calls[1]:g} "
            f"| {each.megabytes:.0f} "
            f"| {each.megabytes_with_servers:.0f} | {each.start_seconds:.1f} |"
        )
    _say("")
    _ratios(measured)


def _ratios(measured: Mapping[str, Figures]) -> None:
    ours, peers = measured.get("frontdesk"), [measured[name] for name in _PEERS if name in measured]
    if ours and (tuned := measured.get("tuned")):
        _say(
            f"- Against the tuned stack: {ours.turns_a_second / tuned.turns_a_second:.2f} times the turns, "
            f"{ours.megabytes / tuned.megabytes:.2f} times the memory, "
            f"{ours.start_seconds / tuned.start_seconds:.2f} times the start"
        )
    if (over_stdio := measured.get("frontdesk-stdio")) and (tuned := measured.get("tuned")):
        ratio = over_stdio.turns_a_second / tuned.turns_a_second
        _say(f"- The same, both over stdio: {ratio:.2f} times the turns")
    if ours and peers:
        look_up, booking = min(each.look_up_ms for each in peers), min(each.booking_ms for each in peers)
        _say(
            f"- Against the best peer's wait: look-up {ours.look_up_ms / look_up:.2f}, "
            f"booking {ours.booking_ms / booking:.2f}"
        )
    if (on_postgres := measured.get("frontdesk-postgresql")) and (aegra := measured.get("aegra")):
        _say(
            f"- On PostgreSQL, through /langgraph, against Aegra: "
            f"{on_postgres.turns_a_second / aegra.turns_a_second:.2f} times the turns"
        )


def _say(line: str) -> None:
    print(line, flush=True)


if __name__ == "__main__":
    everything = [*NAMES, *_OTHER_PARTS]
    parser = argparse.ArgumentParser("make bench ARGS=", description=__doc__)
    parser.add_argument(
        "parts",
        nargs="*",
        help=f"Any of {', '.join(everything)} [default: all]; or {', '.join(_ON_REQUEST)}.",
    )
    parser.add_argument("--quick", action="store_true", help="Only the headline ratios, in five minutes.")
    parser.add_argument("--seconds", type=float, help="Of load, for each rival. [default: 30; quick: 15]")
    parser.add_argument("--soak-seconds", type=float, default=300)
    options = parser.parse_args()
    if unknown := set(options.parts) - {*everything, *_ON_REQUEST}:
        parser.error(f"there is no part {min(unknown)}")
    parts, seconds, samples = (_HEADLINES, 15, 3) if options.quick else (everything, 30, 5)
    asyncio.run(main(options.parts or parts, options.seconds or seconds, samples, options.soak_seconds))
