"""`frontdesk report`."""

import typer

workflows = typer.Typer()
