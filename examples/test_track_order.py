"""The job's test, with no chat model."""

import sys
from pathlib import Path

import pytest
from track_order import track_order

from frontdesk.testing import open_desk

SHOP = {"command": sys.executable, "args": [str(Path(__file__).with_name("shop_server.py"))]}
TRUST = '[servers.shop]\ntell_caller = true\nopen_to_customers = ["*"]'


@pytest.mark.asyncio
async def test_the_desk_asks_for_the_number():
    async with open_desk(jobs=[track_order], servers={"shop": SHOP}, toml=TRUST) as desk:
        alice = desk.customer(1)
        assert "your order's number" in (await alice.say("Where is my order?")).reply
        assert (await alice.say("1001")).reply == "Desk lamp: shipped."
