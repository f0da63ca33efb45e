"""The `frontdesk` command, run as a user runs it."""

import os
import subprocess
import sys
import time

import httpx

from tests.desk import STAFF_KEY
from tests.postgres import free_port

COMMAND = [sys.executable, "-m", "frontdesk"]
_START_SECONDS = 300


class Shell:
    """A working folder and an environment. The data folder is `data` inside it."""

    def __init__(self, folder, database_url=None):
        self.folder, self.data = folder, folder / "data"
        inherited = {
            name: value
            for name, value in os.environ.items()
            if not name.startswith(("FRONTDESK_", "OPENAI_"))
        }
        own = {"FRONTDESK_STAFF_KEY": STAFF_KEY, "FRONTDESK_TIMEZONE": "UTC", "FRONTDESK_RATE_LIMIT": "0"}
        self.environment = (
            inherited | own | ({"FRONTDESK_DATABASE_URL": database_url} if database_url else {})
        )

    def run(self, *args, lines=b""):
        done = subprocess.run(
            [*COMMAND, *map(str, args)],
            input=lines.encode() if isinstance(lines, str) else lines,
            cwd=self.folder,
            env=self.environment,
            capture_output=True,
            timeout=_START_SECONDS,
        )
        return subprocess.CompletedProcess(
            done.args, done.returncode, done.stdout.decode(), done.stderr.decode()
        )

    def output(self, *args, lines=b""):
        done = self.run(*args, lines=lines)
        assert done.returncode == 0, done.stderr
        return done.stdout

    def error(self, *args, lines=b""):
        """The one line that a failing command prints."""
        done = self.run(*args, lines=lines)
        assert done.returncode != 0, done.stdout
        assert len(done.stderr.splitlines()) == 1, done.stderr
        return done.stderr

    def serve(self, *args):
        return Server(self, [*COMMAND, "serve", *args])


class Server:
    """A process that listens on a port of its own. It keeps that port when it is started again."""

    def __init__(self, shell, command, ready_at="/health"):
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self._shell, self._command, self._ready_at = shell, [*command, "--port", str(self.port)], ready_at
        self._log = shell.folder / f"{self.port}.log"

    @property
    def log(self):
        return self._log.read_text(encoding="utf-8")

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.kill()

    def start(self):
        with self._log.open("ab") as log:
            self.process = subprocess.Popen(
                self._command, cwd=self._shell.folder, env=self._shell.environment, stdout=log, stderr=log
            )
        deadline = time.monotonic() + _START_SECONDS
        while self.process.poll() is None and time.monotonic() < deadline:
            try:
                httpx.get(self.url + self._ready_at, trust_env=False)
                return
            except httpx.TransportError:
                time.sleep(0.1)
        self.kill()
        raise AssertionError(f"The server did not start:\n{self.log}")

    def kill(self):
        self.process.kill()
        self.process.wait()

    def stop(self):
        """By SIGTERM. Returns the exit code."""
        self.process.terminate()
        return self.process.wait(60)

    def client(self, credential=None):
        headers = {"Authorization": f"Bearer {credential}"} if credential else {}
        return httpx.AsyncClient(base_url=self.url, headers=headers, timeout=120, trust_env=False)
