from contextlib import aclosing, asynccontextmanager
from dataclasses import replace
from datetime import date
from decimal import Decimal

import pytest

from frontdesk.domain.usage import Usage
from frontdesk.testing import ScriptedModel, says
from frontdesk.understanding.chat.provider import Provider
from frontdesk.understanding.chat.writer import Writer
from tests.scripted_provider import (
    after_thinking,
    cut,
    rate_limited,
    server_error,
    stall,
    with_odd_chunks,
    with_reasoning,
    wrong_key,
)

FACTS = {"document": "Refunds take 5 days.", "fee": Decimal("2.50"), "since": date(2027, 1, 5)}
FIRST = "Refunds take 5 days."
TEXT = f"{FIRST} The fee is 2.50."


@asynccontextmanager
async def drafting(*steps, language="en", budget=2000, patience=30):
    async with (
        ScriptedModel(*steps) as server,
        aclosing(Provider("tiny", "key", server.url, patience)) as provider,
    ):
        yield Writer(provider).write("Say if refunds take 9 days.", FACTS, language, budget), server


async def written(*steps, **options):
    async with drafting(*steps, **options) as (draft, _):
        return [sentence async for sentence in draft], draft


@pytest.mark.parametrize("trap", [replace, with_odd_chunks, after_thinking, with_reasoning])
async def test_the_text_comes_a_sentence_at_a_time(trap):
    sentences, draft = await written(trap(says(TEXT)))
    assert sentences == [FIRST, " The fee is 2.50."]
    assert draft.complete
    assert draft.usage == Usage(input_tokens=100, output_tokens=20)


async def test_a_sentence_comes_before_the_model_has_finished():
    async with drafting(stall(f"{FIRST} The f")) as (draft, _), aclosing(aiter(draft)) as sentences:
        assert await anext(sentences) == FIRST
    assert not draft.complete


async def test_it_writes_chinese():
    async with drafting(says("退款需要五天。手续费为2.50元。"), language="zh") as (draft, server):
        assert [sentence async for sentence in draft] == ["退款需要五天。", "手续费为2.50元。"]
    assert "Chinese" in server.requests[0].message


@pytest.mark.parametrize("invented", ["Yours has been refunded.", "Ask Maria.", "Some take 9 days."])
async def test_it_stops_at_a_sentence_beyond_the_facts_and_still_counts_the_cost(invented):
    sentences, draft = await written(says(f"{FIRST} {invented} The fee is 2.50."))
    assert sentences == [FIRST]
    assert not draft.complete
    assert draft.usage.output_tokens > 0


@pytest.mark.parametrize("ending", ["cut", "silent", "length"])
async def test_half_a_sentence_is_never_shown(ending):
    sentences, draft = await written(replace(cut(f"{FIRST} The fee is"), ending=ending))
    assert sentences == [FIRST]
    assert not draft.complete


@pytest.mark.parametrize("steps", [[wrong_key()], [rate_limited(60)], [server_error()] * 2, [says("")]])
async def test_a_fault_gives_no_text_and_no_error(steps):
    sentences, draft = await written(*steps)
    assert (sentences, draft.complete) == ([], False)


async def test_a_stall_ends_the_text():
    _, draft = await written(lambda _: stall(f"{FIRST} The"), patience=0.2)
    assert not draft.complete


async def test_thoughts_with_no_opening_tag_spoil_the_text():
    _, draft = await written(says(f"Let me see. I should be brief.</think>{TEXT}"))
    assert not draft.complete


async def test_nothing_is_asked_beyond_the_budget():
    sentences, draft = await written(budget=50)
    assert (sentences, draft.complete, draft.usage) == ([], False, Usage())
