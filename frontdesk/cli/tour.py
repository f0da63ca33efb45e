"""`frontdesk tour`."""

import tempfile
import tomllib
from pathlib import Path
from typing import Any

from frontdesk.cli.client import InProcess
from frontdesk.cli.options import Data, Verbose, open_folder, run
from frontdesk.cli.terminal import Terminal
from frontdesk.domain.caller import OWNER, Caller
from frontdesk.domain.clock import system_clock
from frontdesk.graph.desk import Desk
from frontdesk.sample.seed import throw_away_sample
from frontdesk.service.assembly import open_service
from frontdesk.settings import Settings

_SCENES = Path(__file__).parents[1] / "sample" / "tour.toml"
_BUTTONS = ("approve", "reject", "staff approve")


def command(data: Data = None, verbose: Verbose = False) -> None:
    folder = open_folder(data, verbose)

    run(tour(folder.settings))


async def tour(settings: Settings) -> None:
    terminal = Terminal()
    with tempfile.TemporaryDirectory(prefix="frontdesk-tour-") as scratch:
        async with open_service(
            throw_away_sample(settings, Path(scratch), system_clock()), system_clock
        ) as service:
            name = service.desk.services.business.name
            terminal.line(f"A tour of {name}, an invented sample business. Nothing is kept.")
            for scene in tomllib.loads(_SCENES.read_text(encoding="utf-8"))["scenes"]:
                terminal.line(f"\n## {scene['title']}", "bold magenta")
                await _play(service.desk, Caller.from_key(scene["caller"]), scene["lines"], terminal)


async def _play(desk: Desk, caller: Caller, lines: list[str], terminal: Terminal) -> None:
    result: dict[str, Any] = {}
    for line in lines:
        if line not in _BUTTONS:
            terminal.line(f"{caller.role}> {line}", "bold")
            result = await terminal.show(InProcess(desk, caller).say(line, result.get("thread_id")))
        elif result["approvals"]:
            decider, allows = OWNER if line.startswith("staff") else caller, line.endswith("approve")
            terminal.line(f"{decider.role} presses {'Allow' if allows else 'Deny'}", "bold yellow")
            decision = InProcess(desk, decider).decide(
                result["thread_id"], result["approvals"][0]["id"], "approve" if allows else "reject"
            )
            result = await terminal.show(decision)
