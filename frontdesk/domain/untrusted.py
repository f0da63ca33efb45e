"""Reads an untrusted file in a process of its own, since a small one can swell to gigabytes when opened."""

import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from typing import TypeVar, cast

import psutil

from frontdesk.domain.errors import Invalid

T = TypeVar("T")

MOST_BYTES = 400_000_000
MOST_SECONDS = 120.0
"""Of processor time, so that a busy machine refuses no more than an idle one."""
_LOOK_SECONDS = 0.02
_AT_ONCE = threading.BoundedSemaphore(2)


class TooLarge(Invalid):
    """Reading took more memory or time than any ordinary file does."""


def read_untrusted(reader: Callable[..., T], *args: object, seconds: float = MOST_SECONDS) -> T:
    """Gives what `reader(*args)` returns or raises, or raises `TooLarge`. It blocks.

    The reader, its arguments and its outcome are pickled. Its module is imported anew, so keep that light.
    """
    command = [sys.executable, "-P", "-m", __name__]
    # Each of numpy's threads would reserve memory, and openpyxl imports it.
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path), "OPENBLAS_NUM_THREADS": "1"}
    with (
        _AT_ONCE,
        psutil.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=environment) as child,
        ThreadPoolExecutor(1) as pool,
    ):
        talk = pool.submit(child.communicate, pickle.dumps((reader, args)))
        # Watched from outside, since only Linux enforces a process's own limit on memory.
        while wait([talk], _LOOK_SECONDS).not_done:
            with suppress(psutil.NoSuchProcess):
                # On Windows, a virtual environment's Python starts the real one as its child.
                for each in (child, *child.children()):
                    if each.memory_info().rss > MOST_BYTES or sum(each.cpu_times()[:2]) > seconds:
                        each.kill()
    result, error = (None, MemoryError()) if child.returncode else pickle.loads(talk.result()[0])
    if isinstance(error, MemoryError):
        raise TooLarge("The file holds too much to be read. Split it into smaller files.", "too_large")
    if error:
        raise error
    return cast(T, result)


def _serve() -> None:
    # Whatever a parser prints must not end up in the answer.
    answers, sys.stdout = sys.stdout.buffer, sys.stderr
    try:
        reader, args = pickle.load(sys.stdin.buffer)
        answer = pickle.dumps((reader(*args), None))
    except Exception as error:
        answer = pickle.dumps((None, error))
    answers.write(answer)


if __name__ == "__main__":
    _serve()
