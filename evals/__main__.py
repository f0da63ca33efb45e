"""`python -m evals`: scores the embedded reader, or the chat model that the settings name."""

import argparse
import asyncio
import sys
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from importlib import import_module
from pathlib import Path

from evals import conversations
from evals.scene import BUSINESSES, folder_of, names
from evals.scores import Score
from evals.table import list_misses, table
from frontdesk.domain.errors import FrontdeskError
from frontdesk.domain.slots import Opinion
from frontdesk.folder.business_file import read_business
from frontdesk.jobs.built_in import built_in_jobs
from frontdesk.service.readers import Readers, open_readers
from frontdesk.settings import load_settings
from frontdesk.understanding.exact import read_exactly
from frontdesk.understanding.reader import Reading, Situation, Understanding

PARTS = ("intents", "slots", "times", "opinions", "documents", "conversations")


class _Counted:
    """Notes who read each message, so that the fallback's work never passes for a model's."""

    def __init__(self, understanding: Understanding) -> None:
        self._understanding = understanding
        self.readers: Counter[str] = Counter()

    async def read(self, text: str, situation: Situation) -> Reading:
        reading = await self._understanding.read(text, situation)
        exact = read_exactly(text.strip(), replace(situation, intents=built_in_jobs()))
        self.readers["grammar" if exact else "model" if reading.exchange else "embedded"] += 1
        return reading

    async def opinion(self, text: str) -> Opinion:
        return await self._understanding.opinion(text)


def main(arguments: Sequence[str] | None = None) -> int:
    options = _parser().parse_args(arguments)
    try:
        if options.data and not options.data.is_dir():
            raise FrontdeskError(
                f"{options.data} is no folder. Name the public sets' folder, or leave it out."
            )
        return asyncio.run(_evaluate(options))
    except FrontdeskError as error:
        print(error, file=sys.stderr)
        return 1


async def _evaluate(options: argparse.Namespace) -> int:
    narrowed = options.business or options.language or options.cases
    parts = dict.fromkeys(options.only or (["conversations"] if narrowed else PARTS))
    # The sentences are read for this business, to know its rooms' names. The sample's are only numbered.
    business = read_business(BUSINESSES / "branches" / "frontdesk.toml", None)
    async with open_readers(load_settings(), business) as readers:
        if (model := readers.provider) and model.problem:
            raise FrontdeskError(f"{model.model} cannot be scored: {model.problem}")
        counted = _Counted(readers.best(business, built_in_jobs()))
        status = await _sentences(
            [part for part in parts if part != "conversations"], counted, readers, options
        )
        if "conversations" in parts:
            await _conversations(readers, options)
    return status


async def _conversations(readers: Readers, options: argparse.Namespace) -> None:
    folders = [folder_of(name) for name in options.business or names()]
    wanted = {
        folder: cases
        for folder in folders
        if (cases := conversations.chosen(folder, options.language, options.cases or (), options.sample))
    }
    if not wanted:
        raise FrontdeskError("No conversation has that language and number.")
    _save(options.transcripts, [])  # A path that is mistyped should not cost a whole run.
    played = await conversations.play(wanted, readers, options.together)
    _save(options.transcripts, played)
    print(conversations.report(played, readers.provider.model if readers.provider else None))
    if options.misses:
        print("", *(each for each in played if each.verdict != "right"), sep="\n\n")


def _save(file: Path | None, played: Sequence[conversations.Played]) -> None:
    try:
        if file:
            file.write_text("".join(f"{each}\n\n" for each in played), encoding="utf-8")
    except OSError as error:
        raise FrontdeskError(f"{file} cannot be written: {error.strerror}.") from None


async def _sentences(
    parts: Sequence[str], counted: _Counted, readers: Readers, options: argparse.Namespace
) -> int:
    scores: list[Score] = []
    status, model = 0, readers.provider
    for part in parts:
        try:
            scores += await import_module(f"evals.{part}").score(
                counted, options.data, split=options.split, sample=options.sample
            )
        except FileNotFoundError as error:
            print(f"The set {error.filename} is missing, so {part} went unscored.", file=sys.stderr)
            status = 1
    if not scores:
        return status
    print(f"{model.model if model else 'The embedded reader'}, on the {options.split} split:\n")
    print(table(scores))
    if model:
        read = counted.readers
        print(
            f"\nOf {read.total()} messages the model read {read['model']}, {read['embedded']} fell back "
            f"to the embedded reader, and {read['grammar']} were bare answers that need no model."
        )
    if options.misses:
        print(list_misses(scores))
    elif missed := sum(len(each.misses) for each in scores):
        print(f"\nAdd --misses to list the {missed} misses. Mend only those of --split tune.")
    print()
    return status


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="python -m evals", description=__doc__)
    add = parser.add_argument
    add(
        "data", nargs="?", type=Path, metavar="DATA_FOLDER", help="public sets, to score beside our own cases"
    )
    add("--only", action="extend", type=_parts, metavar="PART[,PART]", help=", ".join(PARTS))
    add("--split", choices=("tune", "report"), default="report", help="even or odd lines (default: report)")
    add("--sample", type=_count, metavar="N", help="at most N items of each set, the same on every run")
    add("--misses", action="store_true", help="list each miss")
    add = parser.add_argument_group("whole conversations").add_argument
    add("--business", action="append", metavar="NAME", help=f"{', '.join(names())} or a folder; may repeat")
    add("--language", metavar="CODE", help="only the conversations in it")
    add("--cases", type=_numbers, metavar="3,7-12", help="only these lines of conversations.jsonl")
    add("--together", type=_count, default=1, metavar="N", help="hold N at once, for a slow model")
    add("--transcripts", type=Path, metavar="FILE", help="write each one there, with its verdict")
    return parser


def _numbers(written: str) -> list[int]:
    spans = [[_count(end) for end in part.split("-", 1)] for part in written.split(",")]
    return [number for ends in spans for number in range(ends[0], ends[-1] + 1)]


def _parts(written: str) -> list[str]:
    names = written.replace(",", " ").split()
    if unknown := next((name for name in names if name not in PARTS), None):
        raise argparse.ArgumentTypeError(f'"{unknown}" is no part; use {", ".join(PARTS)}')
    return names


def _count(written: str) -> int:
    if not written.isdecimal() or not int(written):
        raise argparse.ArgumentTypeError(f'"{written}" is not a number from 1 up')
    return int(written)


if __name__ == "__main__":
    sys.exit(main())
