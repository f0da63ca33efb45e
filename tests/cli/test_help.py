import subprocess
import sys

from frontdesk.cli import COMMANDS


def test_help_lists_every_command_and_imports_none():
    shown = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "frontdesk", "--help"], capture_output=True, text=True
    )
    assert [name for name in COMMANDS if f"\n  {name} " not in shown.stdout] == []
    assert [name for name in ("pydantic", "sqlalchemy", "langgraph") if name in shown.stderr] == []
