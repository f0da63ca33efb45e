"""Messages that mean one thing whoever reads them, so that no model is asked and none can overrule them."""

from frontdesk.locales import LANGUAGES
from frontdesk.understanding.answers import gives_thanks, is_undecided, read_answer
from frontdesk.understanding.commands import Start
from frontdesk.understanding.detection import detect_language
from frontdesk.understanding.dialogue.clauses import DIALOGUE
from frontdesk.understanding.grammar.message import Message
from frontdesk.understanding.phrases import plain
from frontdesk.understanding.reader import Reading, Situation, serving
from frontdesk.understanding.slots.filling import takes_any_words
from frontdesk.understanding.slots.finding import SLOTS

CALL = "/call"
"""Opens a message in which staff name a tool themselves."""

_LONGEST_CRY = 120
"""A longer message tells of what is over."""


def read_exactly(text: str, situation: Situation) -> Reading | None:
    """A bare yes or no, a cry for help, `/call`, or the reply to a third-party server's question."""
    language, job = detect_language(text, situation.language), situation.job
    if situation.language not in (None, *LANGUAGES):
        language = situation.language or language  # Only a chat model can tell that it has changed.
    answer = read_answer(text, situation)
    if job and situation.asking == "reply" and answer != "never_mind":
        command = Start(do="set", intent=job, text=text)
    elif answer == "yes" and _is_no_mere_yes(text, situation):
        return None
    elif answer:
        # "No thanks" turns down an offer, such as the invitation to leave an address.
        declines = answer == "no" and bool(job or situation.history)
        if situation.asking or declines or not gives_thanks(text, situation):
            return Reading(language=language, answer=answer)
        command = Start(intent=serving(situation.intents, "chatter"), kind="thanks", text=text)
    elif job and is_undecided(text, situation):
        command = Start(do="set", intent=job, text=text)
    elif text.split(maxsplit=1)[:1] == [CALL]:
        language = situation.language or detect_language("", None)
        command = Start(intent=serving(situation.intents, "tool"), kind="call", text=text)
    elif len(text) <= _LONGEST_CRY and SLOTS.finds("emergency", Message(text).folded):
        command = Start(intent=serving(situation.intents, "emergency"), kind="emergency", text=text)
    else:
        return None if text else Reading(language=language)
    return Reading(language=language, commands=[command])


def _is_no_mere_yes(text: str, situation: Situation) -> bool:
    """ "Do that" after an answer, or "no problem" as the note that was asked for. No proposal is showing."""
    job, asking = situation.intents.get(situation.job or ""), situation.asking
    if asking is None:
        return bool(situation.known.question) and DIALOGUE.finds("takes_up", plain(text))
    return job is not None and asking != "text" and takes_any_words(job.slots, asking)
