"""Importing feedback at two sizes. Run: python -m benchmarks.importing [SMALL LARGE] [--labelled]

Each size runs in a process of its own, so that its peak memory is its own. It counts processor time, which
other work on the machine disturbs least. The text is made up, and no two rows share it. With --labelled the
file gives sentiment and topics, as an export does, so the encoder has nothing to do.
"""

import csv
import random
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from datetime import datetime, timedelta
from pathlib import Path

from frontdesk.domain.clock import system_clock
from frontdesk.folder.data_folder import DataFolder
from frontdesk.settings import Settings
from frontdesk.transfer.interface import ImportOptions
from frontdesk.transfer.transfers import Files

_THINGS = ["coffee", "cake", "waiter", "queue", "music", "sandwich", "wifi", "terrace"]
_VERDICTS = ["was lovely", "was awful", "was too slow", "was fine", "cost too much"]


def write_reviews(file: Path, numbers: range, labelled: bool) -> None:
    chance, start = random.Random(1), datetime(2020, 1, 1)
    with file.open("w", newline="", encoding="utf-8") as text:
        rows = csv.writer(text)
        rows.writerow(["Date", "Name", "Comment", "Stars", *["Sentiment", "Topics"] * labelled])
        for number in numbers:
            words = f"On visit {number} the {chance.choice(_THINGS)} {chance.choice(_VERDICTS)}"
            when = f"{start + timedelta(minutes=17 * number):%d %b %Y %H:%M}"
            labels = ["neutral", "food: positive; service: negative"] * labelled
            rows.writerow([when, f"Guest {number}", words, chance.randint(1, 5), *labels])


def _peak_megabytes() -> float:
    if sys.platform == "win32":
        return float("nan")
    import resource

    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


def _load(files: Files, file: Path, *, added: int) -> tuple[float, float]:
    """The seconds in all, and those after the last word of progress, when the write lock is taken."""
    times = [time.process_time()]
    with file.open("rb") as content:
        options = ImportOptions(scale="1-5")
        report = files.load("feedback", content, options, lambda *step: times.append(time.process_time()))
    assert report.added == added and not report.problems, report
    return time.process_time() - times[0], time.process_time() - times[-1]


def _measure(count: int, labelled: bool) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as place:
        folder = DataFolder(Settings(data=Path(place), timezone="UTC", database_url=None))
        folder.business_file.write_text('name = "Benchmark"\n')
        with folder.database() as database:
            files, file = (
                Files(folder, database, folder.business(), system_clock),
                Path(place, "feedback.csv"),
            )
            write_reviews(file, range(1), labelled)
            _load(files, file, added=1)  # Loading the encoder is no part of either size.
            write_reviews(file, range(1, count + 1), labelled)
            (first, locked), (again, _) = _load(files, file, added=count), _load(files, file, added=0)
    return {
        "import, s": first,
        "ms a row": 1000 * first / count,
        "write lock held, s": locked,
        "the same file again, s": again,
        "peak memory, MB": _peak_megabytes(),
    }


def main() -> None:
    labelled = "--labelled" in sys.argv
    usual = [10_000, 100_000] if labelled else [1000, 10_000]
    sizes = [int(each) for each in sys.argv[1:] if each.isdecimal()] or usual
    with ProcessPoolExecutor(1, max_tasks_per_child=1) as pool:
        small, large = (pool.submit(_measure, size, labelled).result() for size in sizes)
    print(f"{'rows':<24}{sizes[0]:>10,}{sizes[1]:>10,}{sizes[1] / sizes[0]:>8.1f}×")
    for name in small:
        print(f"{name:<24}{small[name]:>10.2f}{large[name]:>10.2f}{large[name] / small[name]:>8.2f}×")


if __name__ == "__main__":
    main()
