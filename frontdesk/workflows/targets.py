"""Where alerts go. A target's URL is a secret, so it is known by its number and never shown."""

import hashlib
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property

from frontdesk.domain.business import Business
from frontdesk.domain.errors import SetupError
from frontdesk.workflows import notifier
from frontdesk.workflows.queues import Failure

_TAGGED = re.compile(r"(?:(?P<tags>[\w,-]+)=)?(?P<url>.*)")
_SCHEME = re.compile(r"([a-z][a-z0-9]{1,19})://", re.IGNORECASE)
_MAIL_SCHEMES = ("mailto", "mailtos")
_MAIL_EXAMPLE = "mailtos://user:password@example.com?smtp=smtp.example.com&from=desk@example.com"

NO_TARGET = "FRONTDESK_ALERT_URLS is not set, so alerts wait in the console."
NO_MAIL = "FRONTDESK_MAIL_URL is not set, so no mail goes to customers."


@dataclass(frozen=True)
class Target:
    number: int
    url: str = field(repr=False)
    locations: tuple[str, ...] = ()
    """With none, it gets every alert."""

    @cached_property
    def id(self) -> str:
        """The same on every replica, and however the list is ordered."""
        # Slow on purpose: it is stored, and a mail password may be easy to guess.
        return hashlib.pbkdf2_hmac("sha256", self.url.encode(errors="replace"), b"target", 20_000).hex()[:16]

    @property
    def name(self) -> str:
        return f"target {self.number} ({_scheme(self.url) or 'no URL'})"

    @property
    def is_mail(self) -> bool:
        return _scheme(self.url) in _MAIL_SCHEMES


def read_targets(text: str | None) -> list[Target]:
    """From `URL URL riverside=URL`. A URL that is listed twice is one target."""
    targets: dict[str, Target] = {}
    for number, written in enumerate((text or "").split(), 1):
        found = _TAGGED.fullmatch(written)
        assert found
        url, tags = found["url"], tuple(filter(None, (found["tags"] or "").split(",")))
        if earlier := targets.get(url):
            number, tags = earlier.number, earlier.locations and tags and earlier.locations + tags
        targets[url] = Target(number, url, tags)
    return list(targets.values())


def targets_for(location: str | None, targets: Sequence[Target], business: Business) -> list[Target]:
    """An alert that names no location goes to the general targets, or to all if there is none."""
    if location is None and len(business.locations) == 1:
        location = business.locations[0].id
    chosen = [each for each in targets if not each.locations or location in each.locations]
    return chosen if chosen or location else list(targets)


def check_locations(targets: Sequence[Target], business: Business) -> None:
    known = [place.id for place in business.locations]
    for target in targets:
        if not set(target.locations) <= set(known):
            raise SetupError(
                f"FRONTDESK_ALERT_URLS: {target.name} is for a location that frontdesk.toml does not have. "
                f"Before its =, write one of {', '.join(known)}."
            )


def check_mail_url(text: str) -> None:
    """Blocks while Apprise loads. Sends nothing."""
    if _scheme(text) in _MAIL_SCHEMES and len(text.split()) == 1:
        with suppress(Failure):
            notifier.plugin_for(text)
            return
    raise SetupError(
        f"FRONTDESK_MAIL_URL must be one mail URL, such as {_MAIL_EXAMPLE}. "
        "Percent-encode any space, / or # in the password."
    )


def _scheme(url: str) -> str:
    return found[1].lower() if (found := _SCHEME.match(url)) else ""
