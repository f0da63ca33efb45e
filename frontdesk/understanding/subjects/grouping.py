"""Groups like complaints. A group grows from one word, and keeps only the remarks that mean the same."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence

import numpy as np

from frontdesk.domain.subjects import Group
from frontdesk.understanding.classifier import Matrix, unit
from frontdesk.understanding.subjects.remarks import Remark
from frontdesk.understanding.subjects.words import Term

_FEWEST_PEOPLE = 3
_SMALLEST_SHARE = 0.015
"""Of all complaints. Among hundreds, any three may have a word in common."""
_SAME_WORD = 0.42
"""The cosine with the rest of its group that a remark needs, if it has the group's word."""
_OTHER_WORDS = 0.55
_USUAL = 0.6
_ROUNDS = 2
_SHARING = 0.4
"""Of a group's people, those who must use its word."""
_MOST_GROUPS = 5
_MOST_ASIDES = 40

Encode = Callable[[Sequence[str]], Matrix]


def grouped(
    remarks: Sequence[Remark], asides: Sequence[Remark], usual: Matrix, encode: Encode
) -> list[Group]:
    """`asides` may join a group, but found none. `usual` holds complaints that a topic covers."""
    vectors = encode([each.text for each in remarks])
    fewest = max(_FEWEST_PEOPLE, _SMALLEST_SHARE * len({each.entry.id for each in remarks}))
    having: dict[str, set[int]] = defaultdict(set)
    for row, remark in enumerate(remarks):
        for term in remark.terms:
            having[term.stem].add(row)

    grown = [_grown(sorted(rows), vectors) for rows in having.values()]
    groups: list[Group] = []
    taken: set[int] = set()
    for whole in sorted(grown, key=lambda rows: -_people(remarks[row] for row in rows)):
        rows = [row for row in whole if row not in taken]
        # What mostly lies within a larger group is that group again.
        if _people(remarks[row] for row in rows) < fewest or 2 * len(rows) <= len(whole):
            continue
        centre = unit(vectors[rows].sum(axis=0))
        members = [remarks[row] for row in sorted(rows, key=lambda row: -float(vectors[row] @ centre))]
        if 2 * sum(each.on_a_topic for each in members) > len(members) or (usual @ centre).max() > _USUAL:
            continue
        words = _shared_words(members, centre, encode)
        # Likeness with few words in common is mostly likeness of tone.
        if _people(_using(words, members)) < _SHARING * _people(members):
            continue
        taken.update(rows)
        labels = {word.language: _phrase(word.written, members) for word in words}
        near = _using(words, asides)[:_MOST_ASIDES]
        likeness = encode([each.text for each in near]) @ centre
        members += [each for each, cosine in zip(near, likeness, strict=True) if cosine >= _SAME_WORD]
        clauses: dict[int, str] = {}
        for each in members:
            clauses.setdefault(each.entry.id, each.text)
        groups.append(Group(labels, clauses))
        if len(groups) == _MOST_GROUPS:
            break
    return sorted(groups, key=lambda group: -len(group.remarks))


def _people(remarks: Iterable[Remark]) -> int:
    return len({each.entry.person for each in remarks})


def _using(words: Sequence[Term], remarks: Sequence[Remark]) -> list[Remark]:
    stems = {word.stem for word in words}
    return [each for each in remarks if any(term.stem in stems for term in each.terms)]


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


def _shared_words(members: Sequence[Remark], centre: Matrix, encode: Encode) -> list[Term]:
    """The most telling in each language. Two people must have used it, so a label is nobody's own words."""
    spellings: dict[str, Counter[Term]] = defaultdict(Counter)
    for member in members:
        for term in member.terms:
            spellings[term.stem][term] += 1
    commonest = [each.most_common(1)[0][0] for each in spellings.values()]
    users = {term: count for term in commonest if (count := _people(_using([term], members))) > 1}
    shared = list(users)
    worth = (encode([term.written for term in shared]) @ centre) * np.sqrt(list(users.values()))
    best: dict[str, Term] = {}
    for row in np.argsort(-worth):
        best.setdefault(shared[row].language, shared[row])
    return list(best.values())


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
