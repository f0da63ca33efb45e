"""A chat model with the embedded reader behind it, for a text that stands outside any conversation."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from frontdesk.domain.business import Business
from frontdesk.domain.slots import TIME_FORMAT, Opinion
from frontdesk.understanding.chat.agent import Agent
from frontdesk.understanding.chat.prompt import Briefing
from frontdesk.understanding.chat.writer import Writer
from frontdesk.understanding.details import Details
from frontdesk.understanding.exact import read_exactly
from frontdesk.understanding.reader import Intent, Reading, Situation, Understanding
from frontdesk.understanding.times import resolve


@dataclass(frozen=True)
class ModelFirst:
    agent: Agent
    embedded: Understanding
    business: Business
    intents: Mapping[str, Intent]

    async def read(self, text: str, situation: Situation) -> Reading:
        text, situation = text.strip(), replace(situation, intents=self.intents)
        if exact := read_exactly(text, situation):
            return exact
        waiting = situation.job and {"job": situation.job, "waits_for": situation.asking}
        briefing = Briefing(self.business.limits.model_tokens, {"Open requests": waiting}, every_job=True)
        reading = await self.agent.read(text, situation, briefing)
        try:
            if not reading.failed:
                return reading.model_copy(update={"details": _details(reading, situation)})
        except ValueError:
            pass
        return await self.embedded.read(text, situation)

    async def opinion(self, text: str) -> Opinion:
        return await Writer(self.agent.provider).opinion(text, self.business) or await self.embedded.opinion(
            text
        )


def _details(reading: Reading, situation: Situation) -> Details:
    found = Details.model_validate(
        {name: value for each in reading.starts for name, value in each.slots.items()}
    )
    place = situation.business.location(found.location) or situation.business.locations[0]
    span = resolve(found.when, situation.now, place.hours, situation.business.timezone)
    start, end = (moment and moment.strftime(TIME_FORMAT) for moment in (span.start, span.end))
    return found.model_copy(
        update={"start_time": start, "end_time": end, "topics": list(found.topic_sentiments or ()) or None}
    )
