"""The readers and the graph know a job only by what it declares."""

import re
from pathlib import Path

from frontdesk.jobs.built_in import built_in_jobs

ROOT = Path(__file__).parents[2]


def test_understanding_and_the_nodes_name_no_job():
    # A name with no underscore is also an ordinary word, so it counts only in quotes.
    names = [rf"\b{name}\b" if "_" in name else rf"[\"']{name}[\"'.]" for name in built_in_jobs()]
    # A tool may share a job's name, and follows its server's.
    named = re.compile(rf"(?<![a-z]\.)(?:{'|'.join(names)})")
    files = [
        file
        for folder in ("frontdesk/understanding", "frontdesk/lessons", "nodes")
        for file in (ROOT / folder).rglob("*")
        if file.suffix in (".py", ".md", ".toml")
    ]
    assert len(files) > 50
    assert [(file.name, found) for file in files for found in named.findall(file.read_text("utf-8"))] == []
