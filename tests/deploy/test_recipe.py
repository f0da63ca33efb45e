"""The files in deploy/, with a real Caddy in front of a real service."""

import json
import os
import shlex
import shutil
import ssl
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx
import pytest
from httpx_sse import connect_sse
from websockets.sync.client import connect

from tests.postgres import free_port

DEPLOY = Path(__file__).parents[2] / "deploy"
OWN_PORTS_ONLY = "{\nadmin off\nskip_install_trust\nauto_https disable_redirects\ndefault_bind 127.0.0.1\n}\n"


@contextmanager
def caddy(folder, upstream):
    """The recipe's file, for `localhost`, where Caddy is its own certificate authority."""
    site = f"localhost:{free_port()}"
    recipe = (DEPLOY / "Caddyfile").read_text().replace("desk.example.com", site)
    (folder / "Caddyfile").write_text(OWN_PORTS_ONLY + recipe.replace("127.0.0.1:8000", upstream))
    homes = {name: str(folder) for name in ("HOME", "XDG_DATA_HOME", "XDG_CONFIG_HOME")}
    with subprocess.Popen(["caddy", "run"], cwd=folder, env=os.environ | homes) as process:
        try:
            for _ in range(300):
                with suppress(OSError, httpx.TransportError):
                    trust = ssl.create_default_context(cafile=folder / "caddy/pki/authorities/local/root.crt")
                    httpx.get(f"https://{site}/health", verify=trust, trust_env=False)
                    break
                time.sleep(0.1)
            yield site, trust
        finally:
            process.kill()


@pytest.mark.skipif(not shutil.which("caddy"), reason="needs Caddy")
def test_streams_and_sockets_pass_the_proxy_and_the_nightly_backup_runs(shell):
    with (
        shell.serve("--demo") as server,
        caddy(shell.folder, f"127.0.0.1:{server.port}") as (site, trust),
        httpx.Client(base_url=f"https://{site}", verify=trust, trust_env=False, timeout=60) as http,
    ):
        turn = http.post(
            "/chat", json={"message": "Book a room tomorrow from 9 to 10", "stream": False}
        ).json()
        # This stream never ends, so a proxy that buffered it would hand over nothing.
        with connect_sse(http, "GET", f"/threads/{turn['thread_id']}/events") as source:
            endings = (each.json() for each in source.iter_sse() if each.event == "done")
            assert next(endings)["status"] == "needs_approval"
            with connect(f"wss://{site}/ws", ssl=trust, origin=f"https://{site}", proxy=None) as socket:
                socket.send(json.dumps({"type": "chat", "thread_id": turn["thread_id"], "message": "yes"}))
                last = next(each for each in map(json.loads, socket) if each.get("event") == "done")
            assert next(endings) == last["data"]
        assert last["data"]["tool_calls"][0]["status"] == "done"

        (shell.folder / "backups").mkdir()
        (old := shell.folder / "backups" / "frontdesk-backup-old.zip").touch()
        os.utime(old, (0, 0))
        for line in (DEPLOY / "frontdesk-backup.service").read_text().splitlines():
            if line.startswith("ExecStart="):
                command = line.removeprefix("ExecStart=").replace(
                    "/opt/frontdesk/bin", str(Path(sys.executable).parent)
                )
                subprocess.run(shlex.split(command), cwd=shell.folder, env=shell.environment, check=True)
    [kept] = (shell.folder / "backups").iterdir()
    assert kept != old and kept.stat().st_size > 10_000
