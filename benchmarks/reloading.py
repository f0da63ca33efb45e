"""What a change of settings costs a running service: `python -m benchmarks.reloading`."""

import asyncio
import gc
import statistics
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from frontdesk.domain.clock import system_clock
from frontdesk.folder.interface import Change
from frontdesk.sample.seed import throw_away_sample
from frontdesk.service.reloading import open_app
from frontdesk.settings import Settings

_RELOADS = 20
_CLOSING_SECONDS = 3


async def _objects() -> int:
    await asyncio.sleep(_CLOSING_SECONDS)
    gc.collect()
    return len(gc.get_objects())


async def main() -> None:
    with TemporaryDirectory() as scratch:
        folder = throw_away_sample(Settings(), Path(scratch), system_clock())
        began = time.process_time()
        async with open_app(folder, system_clock) as live:
            start, spent, objects = time.process_time() - began, [], []
            for batch in range(2):
                for number in range(_RELOADS):
                    began = time.process_time()
                    await live.service.setup.change(Change.model_validate({"name": f"{batch}.{number}"}))
                    spent.append(time.process_time() - began)
                objects.append(await _objects())
    reload = statistics.median(spent)
    print(
        f"Processor time: a start {start:.2f} s, a save {reload:.3f} s (median); ratio {reload / start:.3f}"
    )
    print(f"Python objects after {2 * _RELOADS} saves against {_RELOADS}: {objects[1] / objects[0]:.4f}")


if __name__ == "__main__":
    asyncio.run(main())
