"""Starts the workflows and the sending of alerts."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from frontdesk.data_folder import DataFolder
from graph.desk import Desk
from workflows.engine import Engine


@asynccontextmanager
async def open_workflows(folder: DataFolder, desk: Desk) -> AsyncIterator[Engine]:
    yield Engine()
