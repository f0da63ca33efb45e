"""What an owner pays for: a chat model's tokens, or else the embedded one's memory."""

import shutil
from collections import Counter
from dataclasses import replace
from pathlib import Path
from tempfile import mkdtemp

from benchmarks.service.clients import Frontdesk, booking_in
from benchmarks.service.contenders import Stage, contender
from frontdesk.service.readers import shared_encoder
from frontdesk.understanding import encoder_files

_PAYING = {
    "frontdesk": "Frontdesk",
    "every-tool": "the plain loop with the same servers' tools",
    "tuned": "the plain loop with only the three that it needs",
}
_VISITS = {
    "I loved the new latte! 5 stars!": "feedback",
    "Can I bring my dog?": "docs",
    "拿铁很好喝，五星好评！": "feedback",
    "可以带狗进店吗？": "docs",
    "Analyse this month's feedback": "feedback",
}
"""Each with a server that it must reach."""


async def tokens(stage: Stage) -> str:
    """Estimated from the size of the messages and tools in each request."""
    spent = []
    for name, title in _PAYING.items():
        async with contender(name, stage) as entered:
            before = stage.set_model()
            await entered.client.look_up()
            await entered.client.book()
            spent.append(f"{title} {_since(before, stage)}")
            if name == "frontdesk":
                # Staff are offered every job and every read, and a visitor far fewer.
                del entered.client.http.headers["Authorization"]
                before = stage.set_model()
                assert isinstance(entered.client, Frontdesk)
                await entered.client.say(booking_in(7))
                visitors = _since(before, stage)
    return f"{'; '.join(spent)}. A visitor's message to Frontdesk: {visitors}"


def _since(before: Counter[str], stage: Stage) -> str:
    used = stage.set_model() - before
    return f"{used['tokens']:,} in {used['calls']} call{'s' * (used['calls'] != 1)}"


async def memory(stage: Stage) -> str:
    """The first start has the encoder's files, and has yet to learn from the examples."""
    models, found = Path(mkdtemp(dir=stage.scratch)), []
    shutil.copytree(encoder_files.prepare(shared_encoder().cache_dir), models / encoder_files.FOLDER)
    for start in ("the first start", "a later one"):
        async with contender("embedded", replace(stage, models=models)) as entered:
            client, server = entered.client, entered.server
            assert isinstance(client, Frontdesk)
            await client.book()
            for message, reached in _VISITS.items():
                turn = await client.say(message)
                assert reached in [each["server"] for each in turn["tool_calls"]], turn
            found.append(
                f"{server.megabytes():.0f} MB after {start}, which takes {server.start_seconds:.0f} s "
                f"(at most {server.peak_megabytes():.0f} MB)"
            )
    return "; ".join(found)
