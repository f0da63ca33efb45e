"""Groups like complaints. A group grows from one word, and keeps only the remarks that mean the same."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence

import numpy as np

from domain.subjects import Group
from language.classifier import Matrix
from language.subjects.remarks import Remark

_FEWEST_PEOPLE = 3
_SMALLEST_SHARE = 0.015
"""Of all complaints. Among hundreds, any three may have a word in common."""
_SAME_WORD = 0.42
"""The cosine with the rest of its group that a remark needs, if it has the group's word."""
_OTHER_WORDS = 0.55
_USUAL = 0.6
_ROUNDS = 2
_MOST_GROUPS = 5


def grouped(
    remarks: Sequence[Remark], vectors: Matrix, usual: Matrix, encode: Callable[[Sequence[str]], Matrix]
) -> list[Group]:
    """`usual` holds the vectors of complaints that a topic covers."""
    fewest = max(_FEWEST_PEOPLE, _SMALLEST_SHARE * len({each.entry.id for each in remarks}))
    having: dict[str, set[int]] = defaultdict(set)
    for row, remark in enumerate(remarks):
        for term in remark.terms:
            having[term.stem].add(row)

    def people(rows: Iterable[int]) -> int:
        return len({remarks[row].entry.person for row in rows})

    grown = (_grown(sorted(rows), vectors) for rows in having.values())
    groups: list[Group] = []
    taken: set[int] = set()
    for rows in sorted(grown, key=lambda rows: (-people(rows), -len(rows))):
        # What mostly lies within a larger group is that group again.
        if people(rows) < fewest or 2 * len(taken.intersection(rows)) >= len(rows):
            continue
        rows = [row for row in rows if row not in taken]
        centre = unit(vectors[rows].sum(axis=0))
        members = [remarks[row] for row in sorted(rows, key=lambda row: -float(vectors[row] @ centre))]
        fits = 2 * sum(each.on_a_topic for each in members) > len(members) or (usual @ centre).max() > _USUAL
        # Likeness with no word in common is mostly likeness of tone.
        if fits or people(rows) < fewest or not (labels := _labels(members, centre, encode)):
            continue
        taken.update(rows)
        clauses: dict[int, str] = {}
        for each in members:
            clauses.setdefault(each.entry.id, each.text)
        groups.append(Group(labels, clauses))
    return sorted(groups, key=lambda group: -len(group.remarks))[:_MOST_GROUPS]


def _grown(seeds: list[int], vectors: Matrix) -> list[int]:
    needed = np.full(len(vectors), _OTHER_WORDS)
    needed[seeds] = _SAME_WORD
    rows = seeds
    for _ in range(_ROUNDS):
        total = vectors[rows].sum(axis=0)
        likeness = vectors @ unit(total)
        if len(rows) > 1:
            # A member is judged by the others, or it would vouch for itself.
            likeness[rows] = (vectors[rows] * unit(total - vectors[rows])).sum(axis=1)
        rows = np.flatnonzero(likeness >= needed).tolist()
        if len(rows) < 2:
            return []
    return rows


def _labels(
    members: Sequence[Remark], centre: Matrix, encode: Callable[[Sequence[str]], Matrix]
) -> dict[str, str]:
    """Only a word that two people used, so that a label is nobody's own words."""
    users: dict[tuple[str, str], set[str]] = defaultdict(set)
    spellings: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    for member in members:
        for term in member.terms:
            users[term[:2]].add(member.entry.person)
            spellings[term[:2]][term.written] += 1
    shared = [key for key in users if len(users[key]) > 1]
    words = [spellings[key].most_common(1)[0][0] for key in shared]
    worth = (encode(words) @ centre) * np.sqrt([len(users[key]) for key in shared])
    labels: dict[str, str] = {}
    for row in np.argsort(-worth):
        labels.setdefault(shared[row][0], _phrase(words[row], members))
    return labels


def _phrase(word: str, members: Sequence[Remark]) -> str:
    """The word with its neighbour, where most who use it write both: "card reader"."""
    pairs: dict[str, set[str]] = defaultdict(set)
    users = {each.entry.person for each in members if word in (term.written for term in each.terms)}
    for member in members:
        for left, right in zip(member.terms, member.terms[1:], strict=False):
            pair = (" " if word.isascii() else "").join([left.written, right.written])
            if word in (left.written, right.written) and pair in member.text.lower():
                pairs[pair].add(member.entry.person)
    best = max(pairs, key=lambda pair: len(pairs[pair]), default=word)
    return best if len(pairs[best]) > max(1, len(users) / 2) else word


def unit(vectors: Matrix) -> Matrix:
    scaled: Matrix = vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-9)
    return scaled
