"""Finds what the message asks for, in the light of the job under way."""

from typing import Literal

from frontdesk.domain.text import storable
from frontdesk.jobs.use_tools import COMMAND
from frontdesk.locales import FALLBACK
from frontdesk.nodes.open_jobs import in_focus
from frontdesk.nodes.state import State, Update, new_turn
from frontdesk.nodes.turn import Turn
from frontdesk.nodes.unclear import keep_if_unclear
from frontdesk.understanding.reader import Reading, Request, Situation

_LONGEST_PICK = 30


async def intent_router(state: State, turn: Turn) -> Update:
    text = storable(state.messages[-1].text) if state.messages else ""
    understanding, situation = turn.services.understanding, situation_of(state, turn)
    if text.split(maxsplit=1)[:1] == [COMMAND]:
        by_hand = Request(intent="use_tools", kind="call", text=text.strip())
        reading = Reading(language=state.language or FALLBACK, requests=[by_hand])
    else:
        reading = await turn.journal.once("reading", Reading, lambda: understanding.read(text, situation))
    if guess := _chosen_guess(state.guesses, reading, text):
        reading = reading.model_copy(update={"requests": [guess], "guesses": []})
    await keep_if_unclear(reading, text, turn)
    known = [request for request in reading.requests if request.intent in turn.services.jobs]
    return new_turn(turn.id) | {
        "reading": reading.model_copy(update={"requests": known}),
        "language": reading.language,
        "usage": reading.usage,
    }


def situation_of(state: State, turn: Turn) -> Situation:
    job = None if state.guesses else in_focus(state.jobs)
    history: list[tuple[Literal["user", "assistant"], str]] = [
        ("user" if message.type == "human" else "assistant", turn.services.secrets.hide(message.text))
        for message in state.messages[:-1]
    ]
    return Situation(
        now=turn.local_time,
        business=turn.services.business,
        role=turn.caller.role,
        language=state.language,
        job=job.intent if job else None,
        asking="choice" if state.guesses else job.asking if job else None,
        kind=job.kind if job else "",
        ticket_id=state.known.ticket_id,
        history=history,
    )


def _chosen_guess(guesses: list[Request], reading: Reading, text: str) -> Request | None:
    """The guess carries the words that it was made from, which a short pick does not repeat."""
    choice = reading.slots.choice
    if choice and abs(choice) <= len(guesses) and not reading.requests:
        return guesses[choice - 1 if choice > 0 else choice]
    if len(text) > _LONGEST_PICK or len(reading.requests) != 1:
        return None
    # "Leave feedback" only names a guess. "The soup was cold" is as short, and is the thing itself.
    said = reading.requests[0]
    guess = next((each for each in guesses if each.intent == said.intent), None)
    only_names_it = guess and not said.has_details and (said.kind or guess.has_details)
    return guess if only_names_it else None
