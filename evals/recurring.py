"""Measures the grouping of complaints, and the search by subject. Run: python -m evals.recurring [PART]

Each trial hides a few complaints on one subject among feedback on the built-in topics and one-off complaints.
"""

import random
import re
import sys
import tomllib
from collections import Counter
from typing import Any

from evals.scores import CASES
from frontdesk.domain.business import Business
from frontdesk.domain.subjects import Entry
from frontdesk.service.readers import shared_encoder
from frontdesk.understanding.opinion_examples import NO_OPINION, examples
from frontdesk.understanding.subjects.reader import SubjectReader

_TRIALS, _BACKGROUND, _ONE_OFFS = 10, 100, 10
_PLANTED = 1000
"""The ids of the hidden complaints start here."""


def measure(cases: dict[str, Any]) -> dict[str, str]:
    reader, chance = SubjectReader(shared_encoder(), Business()), random.Random(1)
    names = re.compile(
        reader.pattern(", ".join(name for each in cases["subjects"] for name in each["names"]))
    )
    topical = [
        (each.text, each.stance)
        for each in examples()
        if each.topics and each.stance != NO_OPINION and not names.search(each.text)
    ]
    counts: Counter[str] = Counter()

    def entries(hidden: list[str]) -> list[Entry]:
        noise = [(text, "negative") for text in chance.sample(cases["one_offs"], _ONE_OFFS)]
        said: list[tuple[int, Any]] = [*enumerate(chance.sample(topical, _BACKGROUND) + noise)]
        said += enumerate(((text, "negative") for text in hidden), _PLANTED)
        return [Entry(number, text, feeling, str(number)) for number, (text, feeling) in said]

    for subject in cases["subjects"]:
        for _ in range(_TRIALS):
            counts["trials"] += 1
            counts["false"] += bool(reader.recurring(entries([])).found)
            for size in (3, 5, 8):
                groups = reader.recurring(entries(chance.sample(subject["complaints"], size))).found
                planted = [
                    (sum(key >= _PLANTED for key in each.remarks), len(each.remarks)) for each in groups
                ]
                right, members = max(planted, default=(0, 1))
                if 2 * right > members:
                    counts.update({f"found {size}": 1, "right": right, "members": members, "hidden": size})
        for name in subject["names"]:
            found = reader.mentions(name, entries(subject["complaints"])).feelings
            right = sum(key >= _PLANTED for key in found)
            counts.update({"matched": len(found), "relevant": right, "sought": len(subject["complaints"])})

    def share(part: str, whole: str) -> str:
        return f"{counts[part]} of {counts[whole]} ({counts[part] / max(counts[whole], 1):.0%})"

    return {
        **{f"Found, when {size} people complain": share(f"found {size}", "trials") for size in (3, 5, 8)},
        "Members of a found group that belong": share("right", "members"),
        "Hidden complaints that a found group holds": share("right", "hidden"),
        "Trials with nothing hidden that gave a group": share("false", "trials"),
        "Search by subject: complaints found": share("relevant", "sought"),
        "Search by subject: matches that belong": share("relevant", "matched"),
    }


if __name__ == "__main__":
    part = (sys.argv[1:] or ["held_out"])[0]
    for name, figure in measure(
        tomllib.loads((CASES / "recurring.toml").read_text(encoding="utf-8"))[part]
    ).items():
        print(f"| {name} | {figure} |")
