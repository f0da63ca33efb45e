"""One round of open-ended work: the model thinks, and names a call or says that it is done."""

from frontdesk.jobs.job import Choose, Finish, Progress, UseTool
from frontdesk.nodes.intent_router import situation_of
from frontdesk.nodes.state import State
from frontdesk.nodes.turn import Turn
from frontdesk.understanding.chat.chooser import Choice, Offer


async def chosen(state: State, turn: Turn, progress: Progress, choose: Choose) -> UseTool | Finish:
    """Adds what the model spent to `state`."""
    services, chooser = turn.services, turn.services.chooser
    if chooser is None:
        return choose.unable
    if not progress.outcomes:
        await services.gate.servers.refresh()
    listings = services.gate.offered_to(turn.caller)
    if not progress.outcomes and not any(each.third_party for each in listings):
        return choose.finish
    offers = [Offer(each.name, each.description, each.input_schema, each.third_party) for each in listings]
    tokens = services.business.limits.model_tokens - state.usage.total
    choice = await turn.journal.once(
        f"choice {state.steps_taken} of {len(state.agenda)}",
        Choice,
        lambda: chooser.choose(progress.text, situation_of(state, turn), offers, progress.outcomes, tokens),
    )
    state.usage += choice.usage
    if choice.thought:
        turn.emit("thought", {"text": choice.thought})
    if not choice.tool:
        return choose.finish if choice.answered else choose.unable
    writes = not any(each.name == choice.tool and each.read_only for each in listings)
    return choose.take(choice.tool, choice.args, writes)
