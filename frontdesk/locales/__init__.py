"""Everything that is particular to a language: a folder for each, named by its code.

A language need not have every file or key. What the desk reads, it reads in all the languages that have the
file; what it says and a language lacks, it says in English.

language.toml        its script and commonest words, by which a message is recognised; the one required file
examples/, replies/  each job's example sentences, and what it says
understanding/       the grammars of times, slots and answers, and the sentences that teach opinions
workflows/           the words of alerts, drafts and reports
features.toml        what rooms' equipment is called
harm.toml            patterns for illness and injury
documents.toml       the words and thresholds of document search
requests.toml        what the jobs on tickets and new customers read for themselves
import_*.toml        what files call their columns, and what the importer reports
letters.toml         what guests are sent
mcp_prompts.toml     the built-in servers' prompts
agent_card.toml      the A2A card

The web pages offer a language that has a `strings.CODE.json` in api/web/shared/, and then need the twin of
every `NAME.en.json`. tests/locales/test_new_language.py adds a little Spanish.
"""

import fnmatch
import tomllib
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

_HERE = Path(__file__).parent
FALLBACK = "en"
LANGUAGES = tuple(sorted(file.parent.name for file in _HERE.glob("*/language.toml")))
# Listed once, here: a file may first be wanted on the event loop, where `langgraph dev` refuses a listing.
_NAMES = [file.relative_to(_HERE).as_posix() for file in sorted(_HERE.glob("*/**/*.*"))]

if TYPE_CHECKING:
    Language = str
else:
    Language = Literal[LANGUAGES]

Table = dict[str, Any]


def files(pattern: str) -> list[Path]:
    """Every language's files that match, such as `examples/*.txt`."""
    return [
        _HERE / name for language in LANGUAGES for name in fnmatch.filter(_NAMES, f"{language}/{pattern}")
    ]


@cache
def tables(name: str) -> dict[str, Table]:
    """The TOML file of that name, by language."""
    return {file.relative_to(_HERE).parts[0]: tomllib.loads(file.read_text("utf-8")) for file in files(name)}


@cache
def table(name: str, language: str) -> Table:
    """One language's TOML file, with English for whatever it lacks."""
    return _over(tables(name).get(FALLBACK, {}), tables(name).get(language, {}))


@cache
def other_languages() -> Table:
    """The little that is known of languages with no folder."""
    return tomllib.loads((_HERE / "other_languages.toml").read_text("utf-8"))


def phrases(folder: str) -> dict[str, Table]:
    """The TOML files of a folder, by language and then by `file.key`."""
    found: dict[str, Table] = {language: {} for language in LANGUAGES}
    for stem in sorted({file.stem for file in files(f"{folder}/*.toml")}):
        for language, written in tables(f"{folder}/{stem}.toml").items():
            found[language] |= {f"{stem}.{key}": phrase for key, phrase in written.items()}
    return {language: found[FALLBACK] | own for language, own in found.items()}


def _over(base: Table, own: Table) -> Table:
    return base | {
        key: _over(base[key], value) if isinstance(base.get(key), dict) else value
        for key, value in own.items()
    }
