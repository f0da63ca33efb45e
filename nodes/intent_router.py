"""Reads the message into commands: exactly if it can, else by the chat model, else by the embedded reader."""

from frontdesk.domain.text import storable
from frontdesk.nodes.agent import ask_model, situation_of
from frontdesk.nodes.relay import as_answer, with_relay
from frontdesk.nodes.state import State, Update, Work, new_turn
from frontdesk.nodes.turn import Turn
from frontdesk.nodes.unclear import keep_if_unclear
from frontdesk.understanding.detection import detect_language
from frontdesk.understanding.exact import read_exactly
from frontdesk.understanding.reader import Reading


async def intent_router(state: State, turn: Turn) -> Update:
    text = storable(state.messages[-1].text).strip() if state.messages else ""
    fresh = new_turn(turn.id) | {"work": Work(request=text)}

    async def read() -> Reading:
        now = state.model_copy(update=fresh)
        return as_answer(text, now, turn) or with_relay(await _read(text, now, turn), text, now, turn)

    reading = await turn.journal.once("commands", Reading, read)
    await keep_if_unclear(reading, text, turn)
    return fresh | {"reading": reading, "language": reading.language}


async def _read(text: str, state: State, turn: Turn) -> Reading:
    services, situation = turn.services, situation_of(state, turn)
    exact = read_exactly(text, situation)
    if exact and not (exact.answer and state.model_asked and services.agent):
        return exact
    if services.agent is None:
        return await services.understanding.read(text, situation)
    if lesson := await services.lesson_for(text, situation):
        return Reading(language=detect_language(text, state.language), commands=[lesson])
    reading = await ask_model(state, turn)
    if not reading.failed or reading.exchange:
        return reading
    return (exact or await services.understanding.read(text, situation)).model_copy(
        update={"usage": reading.usage}
    )
