"""The staff's live inbox: one stream that says what waits, and what has changed."""

import asyncio
import hashlib
from collections.abc import AsyncIterator
from contextlib import suppress
from itertools import count
from typing import Annotated
from weakref import WeakKeyDictionary

from fastapi import APIRouter, Depends, Query, Response
from fastapi.security import HTTPAuthorizationCredentials

from frontdesk.api import streams
from frontdesk.api.context import BEARER, Parts, Service, Staff
from frontdesk.api.problems import documented
from frontdesk.checkpoints.inbox import Glance, glance
from frontdesk.checkpoints.records import Event
from frontdesk.database.faults import Unavailable
from frontdesk.domain.errors import Unauthenticated
from frontdesk.graph.desk import Desk
from frontdesk.services import Services

router = APIRouter(tags=["Inbox"])

_LOOK_SECONDS = 1.0


class Lookout:
    """Lets all of a desk's streams share one look at the database. With no stream open, nothing looks."""

    def __init__(self, services: Services) -> None:
        self._services = services
        self._looking = asyncio.Lock()
        self._seen: Glance | None = None
        self._seen_at = 0.0
        self.settings_mark = hashlib.sha256(ascii(services.business).encode()).hexdigest()[:12]

    async def since(self, moment: float) -> Glance:
        """A look that began no earlier than that time on the event loop's clock."""
        async with self._looking:
            if self._seen is None or self._seen_at < moment:
                began, services = asyncio.get_running_loop().time(), self._services
                seconds = services.business.limits.tool_seconds
                self._seen = await services.database.read(glance, services.clock(), seconds)
                self._seen_at = began
            return self._seen


_lookouts: WeakKeyDictionary[Desk, Lookout] = WeakKeyDictionary()


@router.get("/inbox/events", response_class=Response, responses=streams.DOCUMENTED | documented(403))
async def inbox_events(
    staff: Staff,
    service: Parts,
    sent: Annotated[HTTPAuthorizationCredentials, Depends(BEARER)],
    follow: Annotated[bool, Query(description="If false, the stream ends after its first event.")] = True,
) -> Response:
    """Staff: an `inbox` event `{counts, marks}` at once, and another whenever either changes.

    When a topic's mark differs from the last one, read its list again. Counts stop at 200. There is a mark
    for each count, and for `threads` (any message), `records` (any built-in write) and `settings`. The stream
    has no history, so a reconnection needs no `Last-Event-ID`.
    """
    return streams.stream(_changes(service, sent.credentials, follow))


async def _changes(service: Service, key: str, follow: bool) -> AsyncIterator[Event]:
    lookout = _lookouts.setdefault(service.desk, Lookout(service.desk.services))
    clock, ids = asyncio.get_running_loop().time, count(1)
    told, revoked_keys, moment = None, None, clock()
    while not service.desk.feed.closed:
        with suppress(Unavailable):
            seen = await lookout.since(moment)
            if seen.revoked_keys != revoked_keys and not await _still_opens(service, key):
                return
            revoked_keys = seen.revoked_keys
            marks = {**seen.marks, "settings": lookout.settings_mark}
            if (news := {"counts": seen.counts, "marks": marks}) != told:
                yield Event(id=next(ids), kind="inbox", data=(told := news))
        if not follow:
            return
        moment = clock()
        await asyncio.sleep(_LOOK_SECONDS)


async def _still_opens(service: Service, key: str) -> bool:
    try:
        await service.credentials.caller(key)
    except Unauthenticated:
        return False
    return True
