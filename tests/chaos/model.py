"""The chat model of the trials, and the messages that it understands. Each message carries a mark."""

import asyncio
import random
import re

from frontdesk.testing import ScriptedModel, reading, request
from tests.scripted_provider import stall

MARK = re.compile(r"\bm\d+x\b")
_BOOKING = re.compile(r"Book Room (\d) on (\S+) from (\S+) to (\S+)( and the next day)?\. My e-mail is (\S+)")
STALLING = "Think about this for ever"


def mark(number):
    return f"m{number}x"


def feedback(marked):
    return f"The coffee was lovely, {marked}"


def problem(marked):
    """Announced as another, or it would be added to a ticket that still waits."""
    return f"Another problem: I was charged twice, {marked}"


def booking(marked, room, start, end, *, series=False):
    when = f"on {start:%Y-%m-%d} from {start:%H:%M} to {end:%H:%M}" + " and the next day" * series
    return f"Book Room {room} {when}. My e-mail is {marked}@example.com"


class Model(ScriptedModel):
    """While `answering` is clear, calls wait, and `held` counts them."""

    def __init__(self, seed=0):
        super().__init__(self._read)
        self._chance, self.answering, self.held = random.Random(seed), asyncio.Event(), 0
        self.answering.set()

    def _read(self, call):
        if call.message == STALLING:
            return stall()
        if found := _BOOKING.match(call.message):
            room, day, start, end, series, email = found.groups()
            when = {"day": day, "start": start, "end": end}
            more = {"repeat": {"every": "day", "times": 2}} if series else {}
            return reading(request("book_room", room_id=f"Room {room}", when=when, email=email, **more))
        if call.message.startswith("Another problem"):
            return reading(request("support_request", description=call.message))
        # Like a real model it may answer otherwise when asked again, which a replay must not be led by.
        sentiment = self._chance.choice(["positive", "neutral", "negative"])
        return reading(request("give_feedback", sentiment=sentiment))

    async def _serve(self, reader, writer):
        self.held += not self.answering.is_set()
        await self.answering.wait()
        await super()._serve(reader, writer)
