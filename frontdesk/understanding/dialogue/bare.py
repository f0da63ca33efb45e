"""Messages that the grammar reads alone, for either understanding."""

from frontdesk.understanding.detection import detect_language
from frontdesk.understanding.dialogue.answers import gives_thanks, is_undecided, read_answer
from frontdesk.understanding.dialogue.console import console_request
from frontdesk.understanding.dialogue.ticket_orders import ticket_requests
from frontdesk.understanding.grammar.message import Message
from frontdesk.understanding.reader import Reading, Request, Situation
from frontdesk.understanding.slots.finding import SLOTS

_LONGEST_CRY = 120
"""A longer message tells of what is over."""


def without_model(text: str, situation: Situation) -> Reading | None:
    """The reading of a bare yes or no, a cry for help, or staff's plain order. None waits on a provider."""
    language = detect_language(text, situation.language)
    if answer := read_answer(text, situation):
        # "No thanks" turns down an offer, such as the invitation to leave an address.
        declines = answer == "no" and bool(situation.job or situation.history)
        if situation.asking is None and gives_thanks(text, situation) and not declines:
            return Reading(
                language=language, requests=[Request(intent="small_talk", kind="thanks", text=text)]
            )
        return Reading(language=language, answer=answer)
    if situation.job and is_undecided(text, situation):
        return Reading(language=language, requests=[Request(intent=situation.job, text=text, continues=True)])
    if len(text) <= _LONGEST_CRY and SLOTS.finds("emergency", Message(text).folded):
        cry = Request(intent="human_handoff", kind="emergency", text=text)
        return Reading(language=language, requests=[cry])
    if request := console_request(text, situation):
        return Reading(language=language, requests=[request])
    requests, rest = ticket_requests(text, situation)
    if requests and not rest:
        return Reading(language=language, requests=requests, slots=requests[0].slots)
    return None if text else Reading(language=language)
