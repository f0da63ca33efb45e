"""Starts `frontdesk serve` in a fraction of a second, by forking a parent that has imported the product."""

import multiprocessing
import os
import sys
import threading

_FORKS = multiprocessing.get_context("forkserver")
_FORKS.set_forkserver_preload(["tests.chaos.warm_parent"])


def launch(arguments, environment, log, process_id, patches):
    process = _FORKS.Process(target=_serve, args=(arguments, environment, log, process_id, patches))
    process.start()
    return process


def _serve(arguments, environment, log, process_id, patches):
    from frontdesk import cli
    from frontdesk.graph import runner

    output = os.open(log, os.O_WRONLY | os.O_CREAT | os.O_APPEND)
    os.dup2(output, 1)
    os.dup2(output, 2)
    os.chdir(log.parent)
    os.environ.clear()
    os.environ.update(environment)
    threading.Thread(target=_end_with_the_trial, daemon=True).start()
    # The trial picks the id, so that it can tell which turns this process held when it was killed.
    runner.new_process_id = lambda: process_id
    for patch in patches:
        patch()
    sys.argv = ["frontdesk", "serve", *arguments]
    cli.main()


def _end_with_the_trial():
    multiprocessing.parent_process().join()
    os._exit(1)
