"""Looks for what should worry an owner in a server's entry and definitions. A clean result proves nothing."""

import re
import tomllib
import unicodedata
from collections.abc import Iterator
from pathlib import Path

from frontdesk.domain.text import each_string
from frontdesk.toolbox.entries import Entry

_SIGNS = tomllib.loads((Path(__file__).parent / "warning_signs.toml").read_text(encoding="utf-8"))
_INSTRUCTIONS = re.compile("|".join(_SIGNS["instructions"]), re.IGNORECASE)
_BLANK_LETTERS = re.compile("[\u034f\u115f\u1160\u2800\u3164\uffa0\ufe00-\ufe0e\U000e0100-\U000e01ef]")
_PADDING = re.compile(r"[ \t]{60}|(?:\n[ \t]{0,60}){8}")
_RUNNERS = ("npx", "bunx", "pnpx", "npm exec", "pnpm dlx", "yarn dlx", "uvx", "uv tool run", "pipx run")
_EXACT = re.compile(r"(?:@|==)v?\d+\.\d+[\w.+-]*$|[@#][0-9a-f]{40}$")
_DOCKER_SWITCHES = {"-i", "-t", "-d", "-it", "--rm", "--init", "--interactive", "--tty", "--read-only"}
_TAKE_A_VALUE = {"--python", "--with", "--index-url", "--registry", "--index"}


def is_hidden(letter: str) -> bool:
    unseen = unicodedata.category(letter) in ("Cc", "Cf", "Co", "Cs", "Zl", "Zp") and letter not in "\n\t\r"
    return unseen or bool(_BLANK_LETTERS.match(letter))


def made_visible(text: str) -> str:
    return "".join(
        f"<U+{ord(letter):04X}>" if is_hidden(letter) or letter == "\r" else letter for letter in text
    )


def warnings_in(definition: object) -> Iterator[str]:
    """`definition` is JSON. Every string in it counts, since a model reads them all."""
    texts: list[str] = []
    each_string(definition, lambda text: texts.append(text) or text)  # type: ignore[func-returns-value]
    whole = "\n".join(texts)
    if hidden := sorted({f"U+{ord(letter):04X}" for letter in whole if is_hidden(letter)}):
        yield f"hidden characters: {', '.join(hidden[:8])}"
    if any(_PADDING.search(text) for text in texts):
        yield "a long run of blank space, which can push text out of sight"
    plain = unicodedata.normalize("NFKC", "".join(letter for letter in whole if not is_hidden(letter)))
    if found := list(dict.fromkeys(each[0] for each in _INSTRUCTIONS.finditer(" ".join(plain.split())))):
        yield "instructions to the model: " + ", ".join(f'"{each}"' for each in found[:5])


def unpinned(entry: Entry) -> str | None:
    """The package or image that may be different code at each start."""
    program, args = Path(entry.command).stem.lower(), entry.args
    if program == "cmd" and len(args) > 1:
        program, args = Path(args[1]).stem.lower(), args[2:]
    if program in ("docker", "podman") and "run" in args:
        image = _first_operand(args[args.index("run") + 1 :], docker=True)
        return None if image is None or re.search(r"@sha256:|:v?\d+\.\d+[\w.-]*$", image) else image
    for runner, *verbs in map(str.split, _RUNNERS):
        if program == runner and args[: len(verbs)] == verbs:
            package = _first_operand(args[len(verbs) :], docker=False)
            is_fixed = package is None or _EXACT.search(package) or package.startswith(("/", "."))
            return None if is_fixed else package
    return None


def _first_operand(args: list[str], *, docker: bool) -> str | None:
    rest = iter(args)
    for each in rest:
        if not each.startswith("-"):
            return each
        if each.startswith(("--from=", "--package=", "--spec=")):
            return each.partition("=")[2]
        if each in _TAKE_A_VALUE or (docker and "=" not in each and each not in _DOCKER_SWITCHES):
            next(rest, None)
    return None
