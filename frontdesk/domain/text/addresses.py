"""E-mail addresses that are safe to hand to a mail server."""

import re

# No comma, quote, bracket or line break, which add recipients, and no % or !, which route mail onward.
_PLAIN = re.compile(r"[\w+'=-]+(\.[\w+'=-]+)*@([a-z0-9-]+\.)+[a-z0-9-]{2,}", re.ASCII | re.IGNORECASE)
_BETWEEN = re.compile(r"[\s,;:<>()，；：、（）]+")
_LONGEST = 254


def plain_address(text: str) -> str | None:
    """The text as SMTP takes it, if it is one address and nothing else."""
    name, _, domain = text.strip().rpartition("@")
    try:
        address = f"{name}@{domain.encode('idna').decode()}"
    except UnicodeError:
        return None
    return address if len(address) <= _LONGEST and _PLAIN.fullmatch(address) else None


def address_in(contact: str | None) -> str | None:
    """The first one in a contact such as "Ann Lee, ann@example.com, 555 0100"."""
    words = (word.rstrip(".。") for word in _BETWEEN.split(contact or "") if "@" in word)
    return next(filter(None, map(plain_address, words)), None)
