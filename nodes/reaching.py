"""Takes a visitor's address or number for the complaint or ticket that went before it."""

from frontdesk.jobs import contact
from frontdesk.nodes.open_jobs import in_focus
from frontdesk.nodes.state import State
from frontdesk.nodes.turn import Turn
from frontdesk.understanding.dialogue.reaching import how_to_reach
from frontdesk.understanding.reader import Reading, Request, Situation

# What an address by itself is mistaken for.
_MISHEARD = ("update_customer", "customer_lookup", "small_talk", "out_of_scope", "remember")


def just_invited(state: State) -> bool:
    """Whether the last reply ended by asking how to reach them."""
    return len(state.messages) > 1 and contact.was_just_invited(state.messages[-2].text)


def with_contact(reading: Reading, state: State, turn: Turn) -> Reading:
    """The reading, led by a request to keep the details if the message gives them for that."""
    known, focus = state.known, in_focus(state.jobs)
    waiting = focus if focus and focus.asking in ("contact", "approval") else None
    has_matter = (
        known.own_complaints or known.own_tickets or (waiting and waiting.intent == "support_request")
    )
    if turn.caller.role != "visitor" or not (known.contact_asked or has_matter):
        return reading
    if waiting and waiting.intent == "book_room":
        return reading
    text = state.messages[-1].text
    situation = Situation(turn.local_time, turn.services.business)
    if (given := how_to_reach(text, situation, asked=just_invited(state))) is None:
        return reading
    details, alone = given
    intent = "give_feedback" if known.own_complaints else "support_request"
    keep = [Request(intent=intent, kind=contact.KIND, text=text, slots=details)]
    others = [each for each in reading.requests if not alone and each.intent not in _MISHEARD]
    # "Call me about a quote on …" is a message for staff, and no review.
    others = [each for each in others if (each.intent, each.slots.sentiment) != ("give_feedback", "neutral")]
    if waiting and waiting.intent == "support_request" and (details.email or details.phone):
        if not alone:
            return reading
        # The ticket is proposed again with them in it, which is confirmation enough.
        keep = keep if known.own_complaints or known.own_tickets else []
        others = [Request(intent=waiting.intent, text=text, slots=details, continues=True)]
    elif any(each.intent == "book_room" for each in others):
        return reading
    heard = {"requests": [*keep, *others], "slots": details, "guesses": [], "unheard": []}
    return reading.model_copy(update=heard | ({"answer": None} if alone else {}))
