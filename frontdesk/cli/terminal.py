"""Shows a turn in the terminal as it happens: its steps, its tool calls and its reply."""

import re
from collections.abc import AsyncIterator
from typing import Any

from rich.console import Console

from frontdesk.checkpoints.records import Event
from frontdesk.domain.errors import FrontdeskError
from frontdesk.domain.text import json_line

# Stored feedback is quoted in replies, and must not be able to send the terminal commands.
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_LONGEST_ARGS = 160


class Terminal:
    def __init__(self) -> None:
        self._console = Console(highlight=False, markup=False, emoji=False, soft_wrap=True)

    def line(self, text: str = "", style: str | None = None, end: str = "\n") -> None:
        self._console.print(_CONTROL.sub("\ufffd", text), style=style, end=end)

    async def show(self, events: AsyncIterator[Event]) -> dict[str, Any]:
        """Returns the turn's result."""
        open_line = None
        async for event in events:
            kind, data = event.kind, event.data
            if kind == "step" and open_line == "token":
                continue
            if open_line and kind != open_line and kind != "tool_result":
                self.line()
            if kind == "step":
                self.line(f" → {data['node']}" if open_line == kind else f"  · {data['node']}", "dim", end="")
            elif kind == "tool_call":
                self.line(f"  · {data['server']}.{data['tool']} {_short(data['args'])}", "cyan", end="")
            elif kind == "tool_result":
                self.line(f": {data['status']}", "cyan", end="")
            elif kind == "token":
                self.line("" if open_line == kind else "desk> ", "bold green", end="")
                self.line(data["text"].replace("\n", "\n      "), end="")
            elif kind == "thought":
                self.line(f"  · thinks: {data['text']}", "dim italic")
            elif kind == "reset":
                self.line("  · starting the reply again", "dim")
            elif kind in ("done", "error"):
                return data
            open_line = kind if kind in ("step", "tool_call", "tool_result", "token") else None
        raise FrontdeskError("The desk stopped before it answered. Go on with --thread once it is back.")

    def show_trace(self, trace: dict[str, Any]) -> None:
        for each in trace["messages"]:
            took = "" if each["duration_ms"] is None else f" ({each['duration_ms']:.1f} ms)"
            between = f"{each['sender']} → {each['receiver']}"
            self.line(f"  {each['msg_type']:<8} {between:<36} {_short(each['content'])}{took}", "magenta")
        for turn in trace["path"]:
            self.line(f"  path: {' → '.join(turn['nodes'])}", "magenta")
        for grouping in ("by_sender", "by_type"):
            tallies = trace["statistics"][grouping].items()
            listed = ", ".join(
                f"{name} {each['count']} ({each['total_ms']:.1f} ms)" for name, each in tallies
            )
            self.line(f"  {grouping.replace('_', ' ')}: {listed}", "magenta")


def _short(facts: dict[str, Any]) -> str:
    written = json_line(facts)
    return written if len(written) <= _LONGEST_ARGS else f"{written[:_LONGEST_ARGS]}…"
