"""The command line: names, options and help. What each command does is in `frontdesk.commands`."""

from frontdesk.cli.program import app, main

__all__ = ["app", "main"]
