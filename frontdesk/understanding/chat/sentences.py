"""Cuts a text that is still being written into sentences."""

import re

from frontdesk.understanding.chat.lexicon import lexicons

# An end counts once the next character is known: "4." may go on as "4.5", and a quotation may close.
_END = re.compile(r"""[.!?]+["'”’)]*(?=\s)|[。！？]+[”’」）]*(?=[^。！？”’」）])|(?<=\S)(?=[ \t\r]*\n)""")
_LAST_WORD = re.compile(r"[A-Za-z.]*$")
_LONGEST_ABBREVIATION = 12


def split(text: str, *, ended: bool) -> list[str]:
    """Its whole sentences. Each keeps the space before it, so that joined they are the text again."""
    sentences, start = [], 0
    for end in _END.finditer(text):
        if text[start : end.end()].strip() and not (end[0] == "." and _abbreviated(text, end.start())):
            sentences.append(text[start : end.end()])
            start = end.end()
    if ended and text[start:].strip():
        sentences.append(text[start:].rstrip())
    return sentences


def _abbreviated(text: str, stop: int) -> bool:
    word = _LAST_WORD.findall(text[max(stop - _LONGEST_ABBREVIATION, 0) : stop])[0].lower()
    return any(word in lexicon.abbreviations for lexicon in lexicons().values())
