from pathlib import Path

import pytest

from tests.chaos.cluster import open_cluster
from tests.postgres import programs


def pytest_configure(config):
    config.addinivalue_line("markers", "only_on(database): runs only in that database's pass")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(config, items):
    for item in [each for each in items if Path(__file__).parent in each.path.parents]:
        if "cluster" in item.fixturenames or "own_postgres" in item.fixturenames:
            # One worker, so that the parent of the service processes is warmed up once.
            item.add_marker(pytest.mark.xdist_group("real_processes"))
        only = item.get_closest_marker("only_on")
        if only and only.args == ("postgresql",) and programs() is None:
            item.add_marker(pytest.mark.skip("needs PostgreSQL's server programs (initdb and pg_ctl)"))
        elif only and only.args != (config.getoption("--database"),):
            items.remove(item)
            config.hook.pytest_deselected(items=[item])


@pytest.fixture
async def cluster(tmp_path, database_url):
    async with open_cluster(tmp_path, database_url) as opened:
        yield opened
        for replica in opened.replicas:
            assert "Traceback" not in replica.log
