"""Reads the contact cards that phones and address books export."""

from collections.abc import Iterable, Iterator
from contextlib import suppress

import vobject

from frontdesk.transfer.importing.remarks import Place, Remarks, Unreadable
from frontdesk.transfer.importing.rows import Row

HEADERS = ("First name", "Last name", "Full name", "Company", "Email", "Phone")


def card_rows(lines: Iterable[tuple[int, str]], remarks: Remarks) -> Iterator[Row]:
    for place, card in _cards(lines):
        cells = None
        with suppress(Exception):  # vobject passes on whatever its decoders raise
            cells = _cells(card)
        if cells:
            yield Row(place, cells)
        else:
            remarks.problem(Unreadable("bad_card", place))


def _cards(lines: Iterable[tuple[int, str]]) -> Iterator[tuple[Place, str]]:
    start, card = 0, list[str]()
    for number, line in lines:
        if card or line.strip():
            start = start if card else number
            card.append(line.rstrip("\r\n"))
        if line.strip().upper() == "END:VCARD":
            yield Place(start), "\n".join(card)
            card = []
    if card:
        yield Place(start), "\n".join(card)


def _cells(text: str) -> list[str]:
    card = vobject.readOne(text, allowQP=True)
    name = card.getChildValue("n", vobject.vcard.Name())
    parts = (
        name.given,
        name.family,
        card.getChildValue("fn", ""),
        card.getChildValue("org", [""])[0],
        card.getChildValue("email", ""),
        card.getChildValue("tel", "").removeprefix("tel:"),
    )
    return [part if isinstance(part, str) else " ".join(part) for part in parts]
