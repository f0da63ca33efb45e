"""The built-in intents, from `intents.toml` and each language's `examples/<intent>[.<kind>].txt`."""

import tomllib
from collections import defaultdict
from functools import cache
from pathlib import Path

from frontdesk import locales
from frontdesk.understanding.reader import Intent

_HERE = Path(__file__).parent


@cache
def built_in_intents() -> dict[str, Intent]:
    examples: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for file in locales.files("examples/*.txt"):
        name, _, kind = file.stem.partition(".")
        lines = file.read_text(encoding="utf-8").splitlines()
        examples[name][kind] += [line for line in lines if line and not line.startswith("#")]
    described = tomllib.loads((_HERE / "intents.toml").read_text(encoding="utf-8"))
    return {name: Intent(name, examples=dict(examples[name]), **fields) for name, fields in described.items()}
