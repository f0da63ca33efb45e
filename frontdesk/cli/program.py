"""The `frontdesk` command."""

import gc
import io
import os
import sys
from typing import Annotated, Literal

import typer

from frontdesk.cli.event_loop import run
from frontdesk.cli.options import Data, Verbose, before_command, open_folder
from frontdesk.cli.report_options import workflows
from frontdesk.cli.transfer_options import transfers
from frontdesk.cli.upkeep import upkeep
from frontdesk.domain.errors import FrontdeskError

app = typer.Typer(
    no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None
)
mcp = typer.Typer(no_args_is_help=True, help="Work with MCP servers.")
key = typer.Typer(no_args_is_help=True, help="Make, list and revoke named staff keys.")
app.add_typer(transfers)
app.add_typer(workflows)
app.add_typer(upkeep)
app.add_typer(mcp, name="mcp")
app.add_typer(key, name="key")

Port = Annotated[int, typer.Option(min=0, max=65_535)]
OneServer = Annotated[str | None, typer.Argument(help="A server of mcp.json. [default: all]")]
Customer = Annotated[int, typer.Option(metavar="ID", min=1, max=2**31 - 1)]


@app.callback()
def frontdesk(verbose: Verbose = False) -> None:
    """A front-desk agent that you can trust with side effects."""
    before_command["verbose"] = verbose


@app.command()
def serve(
    demo: Annotated[
        bool, typer.Option("--demo", help="Fill an empty data folder with a sample business.")
    ] = False,
    host: str = "127.0.0.1",
    port: Port = 8000,
    data: Data = None,
    verbose: Verbose = False,
) -> None:
    """Run the service."""
    folder = open_folder(data, verbose)
    from frontdesk.cli.serve import serve

    run(serve(folder, host, port, demo=demo))


@app.command()
def chat(
    url: Annotated[
        str | None, typer.Option(help="A running service. Without it: in this process, as staff.")
    ] = None,
    thread: Annotated[str | None, typer.Option(metavar="ID", help="Go on with this thread.")] = None,
    token: Annotated[
        str | None,
        typer.Option(envvar="FRONTDESK_TOKEN", help="For --url: a staff key or a customer's token."),
    ] = None,
    trace: Annotated[bool, typer.Option("--trace", help="Show the hand-offs inside each turn.")] = False,
    data: Data = None,
    verbose: Verbose = False,
) -> None:
    """Chat in the terminal. Piped lines are read too."""
    folder = open_folder(data, verbose)
    from frontdesk.cli.chat import chat_in_process, chat_over_http

    run(
        chat_over_http(url, token, thread, trace=trace)
        if url
        else chat_in_process(folder, thread, trace=trace)
    )


@app.command()
def tour(data: Data = None, verbose: Verbose = False) -> None:
    """Play example conversations on a throw-away sample business."""
    folder = open_folder(data, verbose)
    from frontdesk.cli.tour import tour

    run(tour(folder.settings))


@app.command()
def init(data: Data = None, verbose: Verbose = False) -> None:
    """Write a commented data folder for your own business."""
    from frontdesk.cli.init import init

    init(open_folder(data, verbose))


@app.command()
def understand(data: Data = None, verbose: Verbose = False) -> None:
    """Read JSON lines {text, now?}, and write {language, intents, slots} for each."""
    from frontdesk.cli.understand import understand

    run(understand(open_folder(data, verbose)))


@app.command()
def token(
    customer: Customer,
    days: Annotated[float, typer.Option(min=0, max=3650, help="How long it lasts.")] = 30,
    data: Data = None,
    verbose: Verbose = False,
) -> None:
    """Print a signed token for a customer."""
    from frontdesk.cli.credentials import print_token

    print_token(open_folder(data, verbose), customer, days)


@mcp.command("serve")
def mcp_serve(
    name: Annotated[str, typer.Argument(help="A built-in server, such as rooms.")],
    transport: Literal["stdio", "sse", "http"] = "stdio",
    host: Annotated[str, typer.Option(help="Beyond loopback, it needs FRONTDESK_STAFF_KEY.")] = "127.0.0.1",
    port: Port = 8001,
    require_key: Annotated[
        bool, typer.Option("--require-key", help="Ask for a staff key on loopback too, as behind a proxy.")
    ] = False,
    data: Data = None,
    verbose: Verbose = False,
) -> None:
    """Run one built-in MCP server alone."""
    from frontdesk.cli.mcp_serve import serve_alone

    run(serve_alone(open_folder(data, verbose), name, transport, port, host, require_key))


@mcp.command("list")
def mcp_list(data: Data = None, verbose: Verbose = False) -> None:
    """Show every server's tools, with their policy. It runs the servers of mcp.json."""
    from frontdesk.cli.mcp_vet import list_servers

    run(list_servers(open_folder(data, verbose)))


@mcp.command("inspect")
def mcp_inspect(name: OneServer = None, data: Data = None, verbose: Verbose = False) -> None:
    """Show all that a server would put before the model, with warnings. It runs the server."""
    from frontdesk.cli.mcp_vet import inspect

    run(inspect(open_folder(data, verbose), name))


@mcp.command("lock")
def mcp_lock(name: OneServer = None, data: Data = None, verbose: Verbose = False) -> None:
    """Pin the tools' definitions. One that changes afterwards is withheld."""
    from frontdesk.cli.mcp_vet import lock

    run(lock(open_folder(data, verbose), name))


@key.command("add")
def key_add(name: str, data: Data = None, verbose: Verbose = False) -> None:
    """Print a new staff key. Only its hash is kept."""
    from frontdesk.cli.credentials import add_key

    add_key(open_folder(data, verbose), name)


@key.command("list")
def key_list(data: Data = None, verbose: Verbose = False) -> None:
    """List the named keys."""
    from frontdesk.cli.credentials import list_keys

    list_keys(open_folder(data, verbose))


@key.command("revoke")
def key_revoke(name: str, data: Data = None, verbose: Verbose = False) -> None:
    """Revoke a key at once."""
    from frontdesk.cli.credentials import revoke_key

    revoke_key(open_folder(data, verbose), name)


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
    # Imports leave many lasting objects, and a turn makes thousands that die young.
    gc.set_threshold(20_000)
    # Our matrices are small, and on a busy machine BLAS's own threads only wait for each other.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # httpx loads its own command line, with 4 MB of rich and pygments, unless that import fails.
    sys.modules.setdefault("httpx._main", None)  # type: ignore[arg-type]
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
