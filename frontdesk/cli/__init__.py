"""The `frontdesk` command. Each command's file is imported only when it runs, so `--help` is quick."""

import gc
import inspect
import io
import os
import sys
from pkgutil import resolve_name
from typing import Any

import typer
from typer.core import TyperCommand, TyperGroup

from frontdesk.cli.options import Verbose, before_command
from frontdesk.domain.errors import FrontdeskError

COMMANDS = {
    "serve": ("serve:command", "Run the service."),
    "chat": ("chat:command", "Chat in the terminal. Piped lines are read too."),
    "tour": ("tour:command", "Play example conversations on a throw-away sample business."),
    "init": ("init:command", "Write a commented data folder for your own business."),
    "understand": (
        "understand:command",
        "Read JSON lines {text, now?}, and write {language, intents, slots} for each.",
    ),
    "token": ("credentials:token_command", "Print a signed token for a customer."),
    "import": ("transfer:import_command", "Load a file: all of it or none, and no row twice."),
    "undo-import": ("transfer:undo_command", "Take back an import, or list those that can be."),
    "export": ("transfer:export_command", "Write every record of one kind."),
    "report": ("report:command", "Run the daily analysis or the weekly report now, and print it."),
    "doctor": ("doctor:command", "Check the set-up. Changes nothing."),
    "backup": (
        "backup:backup_command",
        "Copy the database and the data folder to one file, even while serving.",
    ),
    "restore": ("backup:restore_command", "Fill an empty data folder and database from a backup."),
    "move": ("backup:move_command", "Move the business from SQLite to PostgreSQL."),
    "person": ("person:group", "Export or erase all that is held on one person."),
    "mcp": ("mcp:group", "Work with MCP servers."),
    "key": ("credentials:key_group", "Make, list and revoke named staff keys."),
    "revoke": ("credentials:revoke_group", "Revoke a customer's tokens, or a booking's link."),
}
"""Each one's function or group in this folder, and its help. A function's docstring ends its `--help`."""


class _LazyCommands(TyperGroup):
    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self.commands = {name: TyperCommand(name, help=summary) for name, (_, summary) in COMMANDS.items()}

    def resolve_command(self, ctx: Any, args: list[str]) -> tuple[str | None, Any, list[str]]:
        if (name := args[0]) in COMMANDS:
            place, summary = COMMANDS[name]
            found, holder = resolve_name(f"{__name__}.{place}"), typer.Typer(rich_markup_mode=None)
            if isinstance(found, typer.Typer):
                holder.add_typer(found, name=name, help=summary, no_args_is_help=True)
            else:
                holder.command(name, help=summary, epilog=inspect.getdoc(found))(found)
            self.commands[name] = typer.main.get_group(holder).commands[name]
        return super().resolve_command(ctx, args)


app = typer.Typer(
    cls=_LazyCommands,
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)


@app.callback()
def frontdesk(verbose: Verbose = False) -> None:
    """A front-desk agent that you can trust with side effects."""
    before_command["verbose"] = verbose


def main() -> None:
    _prepare_process()
    try:
        app(prog_name="frontdesk")
    except FrontdeskError as error:
        sys.exit(f"frontdesk: {error}")
    except BrokenPipeError:
        os._exit(1)
    except OSError as error:
        sys.exit(f"frontdesk: {error.filename or 'a file'} cannot be used: {error.strerror or error}.")


def _prepare_process() -> None:
    # Imports leave many long-lived objects, and a turn makes thousands that die young.
    gc.set_threshold(20_000)
    # Our matrices are small, and on a busy machine BLAS's own threads only wait for each other.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # httpx loads its own command line, with 4 MB of rich and pygments, unless that import fails.
    sys.modules.setdefault("httpx._main", None)  # type: ignore[arg-type]
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
