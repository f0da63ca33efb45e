"""The e-mails that carry a private link, from `letters.toml`."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Literal


def letter(name: Literal["booking", "sign_in"], language: str, **facts: object) -> tuple[str, str]:
    """The subject and the body."""
    written = _letters()[name]
    text = written.get(language, written["en"])
    return text["subject"].format(**facts), text["body"].format(**facts)


@cache
def _letters() -> dict[str, dict[str, dict[str, str]]]:
    return tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
