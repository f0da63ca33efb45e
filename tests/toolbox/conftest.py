import json
import sys
from pathlib import Path

import pytest

from tests.processes import Server, Shell

_SCRIPT = str(Path(__file__).parent / "odd_server.py")
_REFERENCE = Path(__file__).parents[2] / ".venv" / "reference"


class Odd:
    def __init__(self, folder):
        self._folder, self._log = folder, folder / "writes.log"
        self._log.touch()

    def entry(self, **env):
        return {"command": sys.executable, "args": [_SCRIPT], "env": {"LOG": str(self._log), **env}}

    def over_http(self):
        shell = Shell(self._folder)
        shell.environment["LOG"] = str(self._log)
        return Server(shell, [sys.executable, _SCRIPT])

    def let_it_send(self):
        Path(f"{self._log}.go").touch()

    @property
    def writes(self):
        return self._log.read_text().splitlines()


@pytest.fixture
def odd(tmp_path):
    return Odd(tmp_path)


@pytest.fixture
def reference():
    """The command of a reference server, by its name."""
    if not (_REFERENCE / ".installed").exists():
        pytest.skip("needs Node and the reference MCP servers: run `make reference-servers`")

    def command(name):
        python = _REFERENCE / "python" / "bin" / f"mcp-server-{name}"
        return str(python if python.exists() else _REFERENCE / "node_modules" / ".bin" / f"mcp-server-{name}")

    return command


@pytest.fixture
def call():
    async def by_hand(person, tool, **args):
        return await person.say(f"/call {tool} {json.dumps(args)}")

    return by_hand
