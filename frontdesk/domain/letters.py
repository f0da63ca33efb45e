"""The e-mails that carry a private link, from `letters.toml`."""

import tomllib
from pathlib import Path
from typing import Literal

_LETTERS = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))


def letter(name: Literal["booking", "sign_in"], language: str, **facts: object) -> tuple[str, str]:
    """The subject and the body."""
    written = _LETTERS[name]
    text = written.get(language, written["en"])
    return text["subject"].format(**facts), text["body"].format(**facts)
