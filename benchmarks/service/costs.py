"""What an owner pays for: a chat model's tokens, or else the embedded one's memory."""

from benchmarks.service.clients import Frontdesk
from benchmarks.service.contenders import Stage, contender

_PAYING = {
    "frontdesk": "Frontdesk",
    "every-tool": "the plain loop with the same servers' tools",
    "tuned": "the plain loop with only the three that it needs",
}
_VISITS = {
    "English": ("I loved the new latte! 5 stars!", "Can I bring my dog?"),
    "Chinese too": ("拿铁很好喝，五星好评！", "可以带狗进店吗？"),
}


async def tokens(stage: Stage) -> str:
    """Estimated from the size of the messages and tools in each request."""
    spent = []
    for name, title in _PAYING.items():
        async with contender(name, stage) as entered:
            before = stage.set_model()
            await entered.client.look_up()
            await entered.client.book()
            used = stage.set_model() - before
        spent.append(f"{title} {used['tokens']:,} in {used['calls']} calls")
    return "; ".join(spent)


async def memory(stage: Stage) -> str:
    """It is the second start, since the first on a machine trains the classifiers."""
    for _ in range(2):
        sizes = []
        async with contender("embedded", stage) as entered:
            client = entered.client
            assert isinstance(client, Frontdesk)
            await client.book()
            for language, (opinion, question) in _VISITS.items():
                for message, server in ((opinion, "feedback"), (question, "docs")):
                    turn = await client.say(message)
                    assert server in [each["server"] for each in turn["tool_calls"]], turn
                sizes.append(f"{entered.server.megabytes():.0f} MB in {language}")
    return ", ".join(sizes)
