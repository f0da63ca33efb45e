"""`frontdesk mcp`. Each command imports its own code: a client that starts `serve` is waiting."""

from typing import Annotated, Literal

import typer

from frontdesk.cli.options import Data, Port, Verbose, open_folder, run

group = typer.Typer()

OneServer = Annotated[str | None, typer.Argument(help="A server of mcp.json. [default: all]")]


@group.command("serve")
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
    """Run one built-in MCP server alone.

    It needs no running desk. Every client that it accepts is staff, and no call waits for approval. Writes
    are audited, and their alerts and mail wait for a running desk.

    On a port it serves /mcp (or /sse), /health and /tools in plain HTTP, so put TLS in front of it on a
    network that you do not trust.
    """
    from frontdesk.cli.mcp.serve import serve_alone

    run(serve_alone(open_folder(data, verbose), name, transport, port, host, require_key))


@group.command("list")
def mcp_list(data: Data = None, verbose: Verbose = False) -> None:
    """Show every server's tools, with their policy. It runs the servers of mcp.json."""
    from frontdesk.cli.mcp.vetting import list_servers

    run(list_servers(open_folder(data, verbose)))


@group.command("inspect")
def mcp_inspect(name: OneServer = None, data: Data = None, verbose: Verbose = False) -> None:
    """Show all that a server would put before the model, with warnings. It runs the server."""
    from frontdesk.cli.mcp.vetting import inspect

    run(inspect(open_folder(data, verbose), name))


@group.command("lock")
def mcp_lock(name: OneServer = None, data: Data = None, verbose: Verbose = False) -> None:
    """Pin the tools' definitions. One that changes afterwards is withheld."""
    from frontdesk.cli.mcp.vetting import lock

    run(lock(open_folder(data, verbose), name))
