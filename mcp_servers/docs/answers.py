"""Where the answer that staff wrote to a question is kept."""

import hashlib
import re
import unicodedata

_LONGEST_STEM = 60


def plain_words(text: str) -> list[str]:
    """Without case, accents or punctuation."""
    plain = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text.casefold()))
    return re.findall(r"[^\W_]+", unicodedata.normalize("NFC", plain))


def answer_file(question: str) -> str:
    """The document that holds staff's answer to a question, if they have written one."""
    stem = "-".join(plain_words(question))
    if not 0 < len(stem) <= _LONGEST_STEM:
        digest = hashlib.sha256((stem or question).encode(errors="replace")).hexdigest()[:8]
        stem = f"{stem[: _LONGEST_STEM - 10]}-{digest}".lstrip("-")
    return f"answers/{stem}.md"


def answer_in(document: str) -> str:
    """All but the heading, which is the question."""
    return re.sub(r"\A\s*#.*", "", document).strip()
