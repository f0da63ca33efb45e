"""A server in a process of its own, and what it costs."""

import os
import re
import subprocess
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import httpx
import psutil

from tests.postgres import free_port

_START_SECONDS = 300
_NOT_INHERITED = ("FRONTDESK_", "OPENAI_", "LANGSMITH_", "LANGCHAIN_", "OTEL_")


@dataclass(frozen=True)
class Running:
    url: str
    folder: Path
    process: psutil.Process
    start_seconds: float

    def megabytes(self, *, with_children: bool = False) -> float:
        family = [self.process, *(self.process.children(recursive=True) if with_children else [])]
        return float(sum(each.memory_info().rss for each in family) / 1e6)

    def peak_megabytes(self) -> float:
        """Only Linux tells."""
        status = Path(f"/proc/{self.process.pid}/status")
        peak = re.search(r"VmHWM:\s*(\d+)", status.read_text()) if status.exists() else None
        return int(peak[1]) * 1024 / 1e6 if peak else float("nan")

    def cpu_seconds(self) -> float:
        family = [self.process, *self.process.children(recursive=True)]
        return float(sum(sum(each.cpu_times()[:4]) for each in family))


@contextmanager
def running(
    command: Sequence[str | Path], folder: Path, environment: Mapping[str, str], ready_at: str = "/health"
) -> Iterator[Running]:
    """The command is given its port as its last argument."""
    port, log = free_port(), folder / "server.log"
    inherited = {name: value for name, value in os.environ.items() if not name.startswith(_NOT_INHERITED)}
    with log.open("ab") as output, httpx.Client(base_url=f"http://127.0.0.1:{port}", trust_env=False) as http:
        began = time.perf_counter()
        process = psutil.Popen(
            [*command, str(port)],
            cwd=folder,
            env={**inherited, **environment},
            stdout=output,
            stderr=subprocess.STDOUT,
        )
        try:
            while not _answers(http, ready_at):
                if process.poll() is not None or time.perf_counter() - began > _START_SECONDS:
                    raise RuntimeError(f"{command[0]} did not start.")
                time.sleep(0.02)
            yield Running(f"http://127.0.0.1:{port}", folder, process, time.perf_counter() - began)
        except Exception as error:
            error.add_note(f"The log of {' '.join(map(str, command))} ends:\n{log.read_text()[-3000:]}")
            raise
        finally:
            with suppress(psutil.NoSuchProcess):
                for each in [*process.children(recursive=True), process]:
                    with suppress(psutil.NoSuchProcess):
                        each.kill()
            process.wait()


def _answers(http: httpx.Client, path: str) -> bool:
    try:
        return http.get(path).is_success
    except httpx.TransportError:
        return False
