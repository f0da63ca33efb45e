"""schemathesis on the OpenAPI document: no input makes a 500, or an answer that is not documented."""

import subprocess
import sys
from pathlib import Path

from tests.desk import STAFF_KEY

OPTIONS = {
    "--checks": "not_a_server_error,status_code_conformance,"
    "content_type_conformance,response_schema_conformance",
    "--header": f"Authorization: Bearer {STAFF_KEY}",
    "--phases": "examples,fuzzing",
    "--max-examples": "10",
    "--seed": "1",
    "--generation-database": "none",
    # It discards many of its own path parameters, such as those with a slash.
    "--suppress-health-check": "filter_too_much,too_slow",
    # The streams never end; the desk would post to a made-up webhook; the fuzzer cannot make a recording.
    "--exclude-path-regex": "/events$|^/webhooks$|^/transcriptions$",
}


def test_no_generated_request_breaks_the_service(shell):
    with shell.serve("--demo") as server:
        fuzzer = [Path(sys.executable).with_name("schemathesis"), "run", f"{server.url}/openapi.json"]
        options = [f"{name}={value}" for name, value in OPTIONS.items()]
        done = subprocess.run(
            [*fuzzer, *options], cwd=shell.folder, capture_output=True, text=True, timeout=600
        )
        assert done.returncode == 0, done.stdout[-6000:]
        assert "Traceback" not in server.log
