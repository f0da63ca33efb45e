"""What each language keeps in its folder of `data/`."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Any

DATA = Path(__file__).parent / "data"


@cache
def by_language(file_name: str) -> dict[str, dict[str, Any]]:
    """Each language's TOML file of that name."""
    files = sorted(DATA.glob(f"*/{file_name}"))
    return {file.parent.name: tomllib.loads(file.read_text(encoding="utf-8")) for file in files}
