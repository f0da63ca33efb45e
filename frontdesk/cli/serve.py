"""`frontdesk serve`."""

import ctypes
import gc
import logging
import sys
from contextlib import closing, suppress
from typing import Annotated

import typer

from frontdesk.api.origins import STUDIO
from frontdesk.cli.init import start_if_new
from frontdesk.cli.options import Data, Port, Verbose, open_folder, run
from frontdesk.domain.business import Business
from frontdesk.domain.clock import system_clock
from frontdesk.folder.data_folder import DataFolder
from frontdesk.sample.seed import fill_with_sample
from frontdesk.service.http_server import Listener, address_of, claim_port
from frontdesk.service.reloading import open_app
from frontdesk.settings import revealed

log = logging.getLogger(__name__)


def command(
    demo: Annotated[
        bool, typer.Option("--demo", help="Fill an empty data folder with a sample business.")
    ] = False,
    studio: Annotated[
        bool, typer.Option("--studio", help="Let LangGraph Studio connect, and print its link.")
    ] = False,
    host: str = "127.0.0.1",
    port: Port = 8000,
    data: Data = None,
    verbose: Verbose = False,
) -> None:
    folder = open_folder(data, verbose)
    folder.settings.studio |= studio
    run(serve(folder, host, port, demo=demo))


async def serve(folder: DataFolder, host: str, port: int, *, demo: bool) -> None:
    settings = folder.settings
    with closing(claim_port(host, port)) as claimed:
        if demo and not fill_with_sample(folder, system_clock()):
            print(f"{folder.path} already holds a business, so the sample was not added.", file=sys.stderr)
        start_if_new(folder)
        first_start = not folder.key_file.exists()
        if weakness := folder.key_weakness():
            log.warning("%s", weakness)
        settings.public_url = address = (settings.public_url or address_of(claimed)).rstrip("/")
        async with open_app(folder, system_clock) as live:
            listener = Listener(live.app, claimed, settings.trusted_proxies, live.drain)
            print(_welcome(folder, live.business, address, first_start), flush=True)
            # What the start has made lasts, so no collection need look through it again.
            gc.freeze()
            # glibc keeps what reading the models has freed, unless it is asked. Only it has this call.
            with suppress(AttributeError, TypeError):
                ctypes.CDLL(None).malloc_trim(0)
            await listener.until_stopped()


def _welcome(folder: DataFolder, business: Business, address: str, first_start: bool) -> str:
    if revealed(folder.settings.staff_key):
        sign_in = "the key is FRONTDESK_STAFF_KEY"
    elif first_start or business.sample or sys.stdout.isatty():
        sign_in = f"{address}/console#key={folder.staff_key()}"
    else:
        # This output is going to a log.
        sign_in = f"the key is in {folder.key_file}"
    message = "Book a room tomorrow from 9 to 10" if business.sample else "What are your opening hours?"
    name = f"{business.name} (an invented sample business)" if business.sample else business.name
    studio = (
        f"  Studio:        {STUDIO}/studio/?baseUrl={address}/langgraph\n" if folder.settings.studio else ""
    )
    return (
        f"\n{name} is open at {address}\n\n"
        f"  Chat:          {address}/\n"
        f"  Staff sign-in: {sign_in}\n"
        f"  API pages:     {address}/docs\n{studio}\n"
        f"Try it:\n  curl {address}/chat -H 'Content-Type: application/json' "
        f"""-d '{{"message": "{message}", "stream": false}}'\n"""
    )
