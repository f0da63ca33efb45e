"""Takes what a person writes after staff's reply on a record back to that record."""

from datetime import timedelta

from frontdesk.nodes.agent import situation_of
from frontdesk.nodes.state import State
from frontdesk.nodes.turn import Turn
from frontdesk.understanding.commands import Command, Start
from frontdesk.understanding.detection import detect_language
from frontdesk.understanding.exact import read_exactly
from frontdesk.understanding.reader import Reading, serving

_STILL_ANSWERING = timedelta(minutes=10)
"""For so long after an answer, more words that the desk has no other use for belong to it."""


def relayed(turn: Turn) -> dict[str, int] | None:
    """The record on which staff have just replied."""
    return turn.answers.about if turn.answers else None


def as_answer(text: str, state: State, turn: Turn) -> Reading | None:
    """If staff asked something, the message is theirs alone: "Tuesday at 3" books no room."""
    if not (turn.answers and (about := relayed(turn)) and set(turn.answers.content) & set("?？؟")):
        return None
    exact = read_exactly(text, situation_of(state, turn))
    if exact and any(each.kind == "emergency" for each in exact.starts):
        return None
    return Reading(language=detect_language(text, state.language), commands=[_relay(text, about, turn)])


def with_relay(reading: Reading, text: str, state: State, turn: Turn) -> Reading:
    """The desk still does whatever else the message asks of it."""
    others = [each for each in reading.commands if not _is_only_talk(each, turn)]
    # By itself, a yes or no after an answer is to the desk's own last words.
    goes_on = not (others or reading.answer or reading.exchange)
    about = relayed(turn) or (_just_answered(state, turn) if goes_on else None)
    if not about:
        return reading
    commands = [*others, _relay(text, about, turn)]
    return reading.model_copy(update={"commands": commands, "answer": None, "unheard": [], "failed": False})


def _relay(text: str, about: dict[str, int], turn: Turn) -> Start:
    return Start(intent=serving(turn.services.jobs, "relay"), text=text, slots=about)


def _is_only_talk(command: Command, turn: Turn) -> bool:
    if not isinstance(command, Start):
        return command.do == "clarify"
    job = turn.services.jobs.get(command.intent)
    return job is None or job.relays or bool({"chatter", "off_topic"} & set(job.on))


def _just_answered(state: State, turn: Turn) -> dict[str, int] | None:
    last = state.jobs[-1] if state.jobs else None
    if last is None or last.intent != serving(turn.services.jobs, "relay"):
        return None
    return last.slots if turn.local_time - last.now < _STILL_ANSWERING else None
