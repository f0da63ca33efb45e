"""The reader that asks a chat model. Its native tool calls become commands, which are only wishes:
code checks each, and the gate decides.
"""

import asyncio
import logging
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from frontdesk.domain.calls import Call
from frontdesk.domain.records.documents import Source
from frontdesk.domain.text import strings_in
from frontdesk.locales import LANGUAGES
from frontdesk.understanding.chat import prompt
from frontdesk.understanding.chat.evidence import Evidence, shows_machinery
from frontdesk.understanding.chat.faults import ProviderError
from frontdesk.understanding.chat.prompt import Briefing
from frontdesk.understanding.chat.provider import Provider
from frontdesk.understanding.chat.relevance import most_relevant
from frontdesk.understanding.chat.tools import (
    DROP,
    FIND_TOOLS,
    READ_MORE,
    SAY,
    SET_LANGUAGE,
    STEERING,
    Tool,
    beside_jobs,
    job_spec,
    slot_schema,
)
from frontdesk.understanding.commands import CallTool, Command, Drop, Say, Start
from frontdesk.understanding.details import Details
from frontdesk.understanding.detection import detect_language
from frontdesk.understanding.encoder import Encoder
from frontdesk.understanding.messages import Budget, Message, ToolCall, ToolSpec
from frontdesk.understanding.reader import QUOTED, Intent, Reading, Situation
from frontdesk.understanding.slots import read_slots

log = logging.getLogger(__name__)

_MOST_LISTED = 24
"""Of third-party tools. With more, a model is shown those that fit the message, and searches for others."""
_MOST_FOUND = 8
_CITATION = re.compile(r"\s*\[\[([^\[\]\n]{1,300})\]\]")
_MEND = prompt.filled("mend", faults="").partition(":")[0]


@dataclass(frozen=True)
class Agent:
    provider: Provider
    encoder: Encoder

    async def read(self, text: str, situation: Situation, briefing: Briefing) -> Reading:
        """One call to the model."""
        staff, budget = situation.role == "staff", Budget(briefing.tokens)
        jobs = [each for each in situation.intents.values() if situation.role in each.roles]
        tools = beside_jobs(briefing.tools, situation.intents.values(), staff=staff)
        answer = _Answer(text, situation, briefing, {each.name: each for each in tools})
        specs = [
            *(job_spec(each, staff=staff) for each in jobs if each.for_model or briefing.every_job),
            *(SAY, DROP, SET_LANGUAGE),
            *await self._listed(text, situation, tools, briefing.exchange),
        ]
        try:
            messages = prompt.conversation(text, situation, briefing, answer.language)
            said = await self.provider.complete(messages, budget, specs)
        except ProviderError:
            return Reading(language=answer.language, failed=True, usage=budget.usage)
        return answer.reading(said).model_copy(update={"usage": budget.usage})

    async def _listed(
        self, text: str, situation: Situation, tools: Sequence[Tool], exchange: Sequence[Message]
    ) -> list[ToolSpec]:
        own, added = (
            [each for each in tools if not each.third_party],
            [each for each in tools if each.third_party],
        )
        more = [READ_MORE] if any(len(each.content) > prompt.PAGE for each in exchange) else []
        if len(added) <= _MOST_LISTED:
            return [*(each.spec for each in [*own, *added]), *more]
        described = [
            f"{each.server} {each.tool}: {each.description[:200]}".replace("_", " ") for each in added
        ]
        # A bare answer, such as an order's number, says nothing of the tool that it is for.
        before = [said for role, said in situation.history if role == "user"][-1:]
        wanted = [("\n".join([text, *before]), _MOST_LISTED)]
        wanted += [
            (str(call.args.get("query")), _MOST_FOUND)
            for each in exchange
            for call in each.tool_calls
            if call.name == FIND_TOOLS.name and call.args
        ]
        found = [
            await asyncio.to_thread(most_relevant, self.encoder, query, described, count)
            for query, count in wanted
        ]
        places = dict.fromkeys(place for each in found for place in each)
        return [*(each.spec for each in own), FIND_TOOLS, *(added[place].spec for place in places), *more]


class _Mistake(Exception):
    """What the model is told in place of a result."""


@dataclass
class _Answer:
    """Makes a reading of what the model said."""

    text: str
    situation: Situation
    briefing: Briefing
    tools: dict[str, Tool]
    commands: list[Command] = field(default_factory=list)
    told: list[Message] = field(default_factory=list)
    prose: list[str] = field(default_factory=list)
    again: bool = False

    def __post_init__(self) -> None:
        # A script tells only the desk's own languages apart. Any other stands until the model changes it.
        previous, shown = self.situation.language, detect_language(self.text, self.situation.language)
        keeps = previous and previous not in LANGUAGES and (shown == "en" or self.briefing.exchange)
        self.language = previous if previous and keeps else shown

    def reading(self, said: Message) -> Reading:
        earlier = [(call.name, call.args) for each in self.briefing.exchange for call in each.tool_calls]
        if said.tool_calls and all((call.name, call.args) in earlier for call in said.tool_calls):
            return Reading(language=self.language, failed=True, exchange=[said])
        for call in said.tool_calls:
            try:
                if (call.name, call.args) in earlier:
                    raise _Mistake("You have made this call already.")
                earlier.append((call.name, call.args))
                self._take(call)
            except _Mistake as mistake:
                self._tell(call, str(mistake))
                self.again = True
        looks_up = self.again or any(isinstance(each, CallTool) for each in self.commands)
        failed = not self._take_prose([*([] if looks_up else [said.content]), *self.prose])
        return Reading(
            language=self.language,
            commands=self.commands,
            exchange=[said, *self.told],
            again=not failed and (self.again or not self.commands),
            failed=failed,
        )

    def _take(self, call: ToolCall) -> None:
        if call.args is None:
            raise _Mistake("The arguments must be a JSON object.")
        if job := self.situation.intents.get(call.name):
            self.commands.append(self._start(job, call.args, call.id))
        elif tool := self.tools.get(call.name):
            self.commands.append(
                CallTool(call=Call(server=tool.server, tool=tool.tool, args=call.args), call_id=call.id)
            )
        elif call.name in STEERING:
            self._steer(call, call.args)
        else:
            raise _Mistake("There is no such tool.")

    def _steer(self, call: ToolCall, args: dict[str, Any]) -> None:
        if missing := [name for name in STEERING[call.name].parameters["required"] if not args.get(name)]:
            raise _Mistake(f"It needs {', '.join(missing)}.")
        result = "OK"
        if call.name == SAY.name:
            self.prose.append(str(args["text"]))
        elif call.name == DROP.name:
            self.commands.append(Drop(intent=str(args["job"])))
        elif call.name == SET_LANGUAGE.name:
            if not (code := re.fullmatch(r"([a-z]{2,3})([-_]\w+)*", str(args["code"]).lower())):
                raise _Mistake("That is no ISO 639-1 code.")
            self.language = code[1]
        elif call.name == FIND_TOOLS.name:
            result, self.again = "The best matches are now among your tools.", True
        else:
            long = next(
                (each for each in self.briefing.exchange if each.tool_call_id == args["result"]), None
            )
            if long is None or not str(args["page"]).isdecimal():
                raise _Mistake("There is no such result or page.")
            result, self.again = prompt.page_of(long, int(args["page"])), True
        self._tell(call, result)

    def _start(self, job: Intent, args: dict[str, Any], call_id: str) -> Start:
        slots = {name: value for name, value in args.items() if value not in (None, "")}
        kind, continues = str(slots.pop("kind", "")), slots.pop("continues", False) is True
        if kind and kind not in job.kinds:
            raise _Mistake(f"kind must be left out, or be one of: {', '.join(job.kinds)}.")
        if unknown := [name for name in slots if name not in job.slots.model_fields]:
            raise _Mistake(f"It takes no {', '.join(unknown)}.")
        texts = [each for each in strings_in(slots) if re.search(r"@|\d{4}(?!-\d\d-)", each)]
        if invented := texts and self._evidence().invented_contacts("\n".join(texts)):
            raise _Mistake(f"Nobody gave {', '.join(invented)}.")
        for name, schema in slot_schema(job.slots).get("properties", {}).items():
            if QUOTED in schema and name in slots:
                slots[name] = self._message_with(str(slots[name]))
        if job.slots is Details:
            slots = read_slots(self.text, self.situation).model_dump(mode="json", exclude_none=True) | slots
        return Start(
            do="set" if continues else "start",
            intent=job.name,
            kind=kind,
            text=self.text,
            slots=slots,
            call_id=call_id,
        )

    def _message_with(self, words: str) -> str:
        """Whole, so that no model picks which of a person's words count."""
        found = next(
            (each for each in reversed(self._persons()) if words.strip().casefold() in each.casefold()), None
        )
        if found is None:
            raise _Mistake("The person did not write those words.")
        return found

    def _take_prose(self, pieces: list[str]) -> bool:
        """False if it goes beyond its evidence a second time, and no passage can stand in for it."""
        written = "\n".join(dict.fromkeys(filter(None, map(str.strip, pieces))))
        if not (text := _CITATION.sub("", written).strip()):
            return True
        sources, faults = self._sources(text, _CITATION.findall(written)), self._evidence().unsupported(text)
        if self.situation.role != "staff":
            names = [
                *self.situation.intents,
                *(name for each in self.briefing.tools for name in (each.name, each.tool)),
            ]
            faults += shows_machinery(text, names)
        if faults:
            log.info("Chat model: held back a reply that went beyond its evidence.")
            if not any(
                each.role == "user" and each.content.startswith(_MEND) for each in self.briefing.exchange
            ):
                self.told.append(
                    Message(role="user", content=prompt.filled("mend", faults="; ".join(faults)))
                )
                self.again = True
                return True
            if not (text := "\n".join(each.text for each in sources)):
                return False
        self.commands.insert(0, Say(text=text, sources=sources))
        return True

    def _sources(self, text: str, cited: list[str]) -> list[Source]:
        """Of each file that is cited, the passage that has most in common with the reply."""
        pieces = _pairs(text)
        by_file = (
            [each for each in self.briefing.passages if each.file == file.strip()]
            for file in dict.fromkeys(cited)
        )
        return [max(found, key=lambda each: len(pieces & _pairs(each.text))) for found in by_file if found]

    def _evidence(self) -> Evidence:
        situation, briefing = self.situation, self.briefing
        facts = [
            prompt.business_facts(situation.business),
            situation.business.instructions,
            f"{situation.now:%H:%M}",
            prompt.as_json(briefing.facts),
            *briefing.results,
            *(said for role, said in situation.history if role == "assistant"),
        ]
        return Evidence(facts, self._persons(), changed=briefing.changed)

    def _persons(self) -> list[str]:
        return [*(said for role, said in self.situation.history if role == "user"), self.text]

    def _tell(self, call: ToolCall, result: str) -> None:
        self.told.append(Message(role="tool", tool_call_id=call.id, content=result))


def _pairs(text: str) -> set[str]:
    """Words where they are spaced, and pairs of letters where they are not."""
    return set(re.findall(r"[a-z0-9]+", text.lower())) | set(re.findall(r"(?=([^\W\x00-\u024f]{2}))", text))
