"""`python -m evals`: scores the embedded understanding, or the chat model that the settings name."""

import argparse
import asyncio
import sys
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from importlib import import_module
from pathlib import Path

from evals.conversations import BUSINESS
from evals.scores import Score
from evals.table import list_misses, table
from frontdesk.domain.errors import FrontdeskError
from frontdesk.domain.slots import Opinion
from frontdesk.jobs.built_in import built_in_jobs
from frontdesk.service.readers import hearing
from frontdesk.settings import load_settings
from frontdesk.understanding.exact import read_exactly
from frontdesk.understanding.reader import Reading, Situation, Understanding

PARTS = ("intents", "slots", "times", "opinions", "conversations", "documents")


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
    scores: list[Score] = []
    status = 0
    async with hearing(load_settings(), BUSINESS) as heard:
        counted, model = _Counted(heard.best(BUSINESS, built_in_jobs())), heard.provider
        if model and model.problem:
            raise FrontdeskError(f"{model.model} cannot be scored: {model.problem}")
        for part in dict.fromkeys(options.only or PARTS):
            try:
                scores += await import_module(f"evals.{part}").score(
                    counted, options.data, split=options.split, sample=options.sample
                )
            except FileNotFoundError as error:
                print(f"The set {error.filename} is missing, so {part} went unscored.", file=sys.stderr)
                status = 1
    if not scores:
        return status
    print(f"{model.model if model else 'The embedded understanding'}, on the {options.split} split:\n")
    print(table(scores))
    if model:
        read = counted.readers
        print(
            f"\nOf {read.total()} messages the model read {read['model']}, {read['embedded']} fell back "
            f"to the embedded understanding, and {read['grammar']} were bare answers that need no model."
        )
    if options.misses:
        print(list_misses(scores))
    elif missed := sum(len(each.misses) for each in scores):
        print(f"\nAdd --misses to list the {missed} misses. Mend only those of --split tune.")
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
    return parser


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
