"""The e-mails that carry a private link, from each language's `letters.toml`."""

from typing import Literal

from frontdesk import locales


def letter(name: Literal["sign_in", "ticket"], language: str, **facts: object) -> tuple[str, str]:
    """The subject and the body."""
    text = locales.table("letters.toml", language)[name]
    return text["subject"].format(**facts), text["body"].format(**facts)
