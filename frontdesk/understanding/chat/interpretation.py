"""Turns the form that a model filled in into a reading that the desk can act on."""

import re
from dataclasses import replace

from frontdesk.understanding.chat.checks import checked_warmth
from frontdesk.understanding.chat.forms import ReadingForm, RequestForm
from frontdesk.understanding.chat.grounding import ground
from frontdesk.understanding.chat.lexicon import lexicons
from frontdesk.understanding.detection import detect_language
from frontdesk.understanding.dialogue.answers import opening_answer
from frontdesk.understanding.dialogue.replies import settle
from frontdesk.understanding.dialogue.splitting import share_subject
from frontdesk.understanding.inquiries import refines
from frontdesk.understanding.reader import Reading, Request, Situation
from frontdesk.understanding.slots import read_slots

_FAMILIAR = 0.4
"""The share of ordinary words that shows a text's language, whatever the model says."""


def interpret(form: ReadingForm, text: str, situation: Situation) -> Reading:
    language = _language(form.language, text, situation)
    foreign = language not in lexicons()
    requests = [
        _request(each, words, text, situation, foreign=foreign) for each, words in _distinct(form, text)
    ]
    if len(requests) == 1:
        slots = requests[0].slots
    else:
        pairs = [pair for each in form.requests for pair in each.slots]
        slots = ground(pairs, read_slots(text, situation), text, situation, foreign=foreign)
    warmth = checked_warmth(form.warmth, language, text, (slots.customer_name or "").split())
    reading = Reading(
        language=language, requests=share_subject(requests), slots=slots, warmth=warmth, by="model"
    )
    return _answered(reading, form.answer, text, situation)


def _distinct(form: ReadingForm, text: str) -> list[tuple[RequestForm, str]]:
    """Each request with the person's own words for it. A model that repeats itself must not write twice."""
    kept: list[tuple[RequestForm, str]] = []
    for request in form.requests:
        quoted = request.text.strip()
        words = quoted if quoted and quoted in text else text
        if not any(other.intent == request.intent and (words in its or its in words) for other, its in kept):
            kept.append((request, words))
    return [(kept[0][0], text)] if len(kept) == 1 else kept


def _request(form: RequestForm, words: str, text: str, situation: Situation, *, foreign: bool) -> Request:
    # While a job waits for a detail, more of the same is its answer, though a weak model may not say so.
    continues = form.intent == situation.job and (
        form.continues
        or situation.asking not in (None, "approval")
        or (form.intent == "analyze_feedback" and refines(words, situation.business, situation.now.date()))
    )
    kind = form.kind
    if not continues:
        situation = replace(situation, job=None, asking=None)
    elif form.intent == "book_room":
        kind = "move" if situation.asking is None else ""
    slots = ground(form.slots, read_slots(words, situation), text, situation, foreign=foreign)
    return Request(intent=form.intent, kind=kind, text=words, slots=slots, continues=continues)


def _answered(reading: Reading, claimed: str | bool, text: str, situation: Situation) -> Reading:
    opening, rest = opening_answer(text, situation)
    if opening == "yes":
        # A yes approves a write, so the grammar must find it. The model can only veto it.
        approves = claimed == "yes" and _stands(reading, text, rest, situation)
        return reading.model_copy(update={"answer": "yes" if approves else None})
    if situation.asking is None or any(request.continues for request in reading.requests):
        return reading
    return reading.model_copy(update={"answer": claimed if claimed in ("no", "never_mind") else opening})


def _stands(reading: Reading, text: str, rest: str, situation: Situation) -> bool:
    """Whether a yes survives the rest of its message: all of it, not only what the model quoted."""
    unabridged = {"text": rest, "slots": read_slots(rest, situation)}
    requests = [*reading.requests, *(each.model_copy(update=unabridged) for each in reading.requests)]
    return (
        settle(reading.model_copy(update={"requests": requests}), "yes", text, rest, situation).answer
        == "yes"
    )


def _language(claimed: str, text: str, situation: Situation) -> str:
    """We can tell our own languages apart. Only the model can tell that a text is in neither."""
    detected = detect_language(text, situation.language)
    code = re.split("[-_]", claimed.strip().lower())[0]
    if code in lexicons() or not re.fullmatch("[a-z]{2}", code):
        return detected
    shown = detect_language(text, code)
    if shown == code:  # The text shows no language that we know: a lone word, or another script.
        return detected if text.isascii() else code
    lexicon = lexicons()[shown]
    words = lexicon.words(text.casefold())
    is_familiar = sum(word in lexicon.ordinary for word in words) >= _FAMILIAR * len(words)
    return shown if is_familiar or not lexicon.spaced else code
