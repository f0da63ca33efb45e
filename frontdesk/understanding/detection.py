"""Tells a message's language by its script."""

import re
import unicodedata

_ADDRESS = re.compile(r"[a-z0-9._%+-]{1,64}@[a-z0-9.-]+|https?://[!-~]+", re.IGNORECASE)
# Letters that hang on a number, as in "2pm", "3 pm" or "BK-7F3A", belong to no language.
_CODE = re.compile(r"\d ?[ap]\.?m\b|(?<![a-z-])[a-z-]*\d[a-z\d-]*", re.IGNORECASE)
_HAN = re.compile(r"[\u3400-\u9fff]")
_KANA_OR_HANGUL = re.compile(r"[\u3040-\u30ff\uac00-\ud7af]")
_WORD = re.compile(r"[A-Za-z][A-Za-z']*")


def detect_language(text: str, previous: str | None) -> str:
    """`en` or `zh`, or the previous language when the text shows none."""
    text = _CODE.sub(" ", _ADDRESS.sub(" ", unicodedata.normalize("NFKC", text))).strip()
    if _KANA_OR_HANGUL.search(text):
        return previous or "en"
    words = _WORD.findall(text)
    if characters := len(_HAN.findall(text)):
        # In a mixed sentence the language that opens it usually carries the grammar.
        weight = 2 if _HAN.match(text) else 1
        return "zh" if characters * weight > len(words) else "en"
    # A name or a lone word such as "ok" is typed in Latin letters in any language.
    is_sentence = len(words) > 3 or (len(words) > 1 and any(word.islower() for word in words))
    return "en" if is_sentence else previous or "en"
