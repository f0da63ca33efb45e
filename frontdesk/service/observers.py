"""Who is told of each turn: the metrics always, and a collector if the settings name one."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from frontdesk.domain.text.secrets import Secrets
from frontdesk.graph import metrics
from frontdesk.graph.observing import Observer
from frontdesk.settings import Settings


@asynccontextmanager
async def observers(settings: Settings, secrets: Secrets) -> AsyncIterator[list[Observer]]:
    if (endpoint := settings.traces_endpoint) is None:
        yield [metrics.count]
        return
    from frontdesk.service.telemetry import Telemetry

    telemetry = Telemetry(endpoint, secrets, with_text=settings.telemetry_text)
    try:
        yield [metrics.count, telemetry.export]
    finally:
        await asyncio.to_thread(telemetry.close)
