"""Indexing and search at two sizes. Run: python -m benchmarks.documents [SMALL LARGE]

It counts processor time, which other work on the machine disturbs least. The text is made up.
"""

import asyncio
import random
import sys
import tempfile
import time
from collections.abc import Awaitable, Callable
from functools import partial
from itertools import accumulate, product
from pathlib import Path
from statistics import median

from frontdesk.mcp_servers.docs.index import Index, Query
from frontdesk.mcp_servers.docs.library import Library
from frontdesk.mcp_servers.docs.search import search
from frontdesk.service.readers import shared_encoder

_PASSAGES_A_FILE, _WORDS_A_PASSAGE, _SEARCHES = 100, 7, 50
_LATIN = ["".join(parts) for parts in product(["ba", "de", "ki", "lo", "man", "per", "sto", "tu"], repeat=4)]
_HAN = ["".join(pair) for pair in product("水火山木金土日月天人大小门车书花鸟鱼米茶", repeat=2)]


def _sentences(count: int, seed: int) -> list[str]:
    """Every other one is in Chinese characters. As in real text, a few words are common and most are rare."""
    chance = random.Random(seed)
    kinds = [
        (words, list(accumulate(1 / rank for rank in range(1, len(words) + 1))), space)
        for words, space in ((_LATIN, " "), (_HAN, ""))
    ]
    return [
        space.join(chance.choices(words, cum_weights=weights, k=_WORDS_A_PASSAGE)) + "."
        for words, weights, space in (kinds[number % 2] for number in range(count))
    ]


async def _index(library: Library) -> Index:
    shelf = await library.shelf(staff=False)
    while not shelf.complete:
        await asyncio.sleep(1)
        shelf = await library.shelf(staff=False)
    assert shelf.index is not None
    return shelf.index


async def _seconds(work: Callable[[], Awaitable[object]]) -> float:
    start = time.process_time()
    await work()
    return time.process_time() - start


async def measure(passages: int, scratch: Path) -> dict[str, float]:
    encode, folder = shared_encoder().encode, scratch / "docs"
    folder.mkdir()
    for number in range(passages // _PASSAGES_A_FILE):
        (folder / f"{number}.txt").write_text("\n\n".join(_sentences(_PASSAGES_A_FILE, number)), "utf-8")
    first, again = (Library(folder, scratch / "cache.db", encode) for _ in range(2))
    figures = {"First indexing": await _seconds(lambda: _index(first))}
    figures["After a restart"] = await _seconds(lambda: _index(again))
    with (folder / "0.txt").open("a", encoding="utf-8") as file:
        file.write("\n\nOne more passage.")
    figures["After one file changes"] = await _seconds(lambda: _index(again))

    async def ask(question: str) -> None:
        search(await _index(again), Query.of(question, encode), 3)

    questions = _sentences(_SEARCHES, 10**6)
    figures["One search (median)"] = median([await _seconds(partial(ask, each)) for each in questions])
    return figures


async def main(small: int = 2_000, large: int = 20_000) -> None:
    Query.of(" ".join(_sentences(2, 0)), shared_encoder().encode)  # Loading is no part of either size.
    figures = []
    for size in (small, large):
        with tempfile.TemporaryDirectory() as scratch:
            figures.append(await measure(size, Path(scratch)))
    print(f"| Processor time | {small:,} passages | {large:,} passages | Ratio |")
    print("|---|---|---|---|")
    for name, before in figures[0].items():
        after = figures[1][name]
        print(f"| {name} | {before:.3g} s | {after:.3g} s | {after / before:.1f} |")


if __name__ == "__main__":
    asyncio.run(main(*map(int, sys.argv[1:])))
