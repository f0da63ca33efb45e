from pathlib import Path

import pytest

from tests.processes import Shell

EXAMPLES = Path(__file__).parents[2] / "examples"


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    shell = Shell(tmp_path_factory.mktemp("examples"))
    shell.environment["FRONTDESK_JOBS"] = str(EXAMPLES / "catering.py")
    with shell.serve("--demo") as running:
        yield running
