import json
import os
import shutil
from contextlib import AsyncExitStack, closing

import pytest
from hypothesis import settings as hypothesis_settings

from frontdesk.database.engine import Database
from frontdesk.database.schema import migrate
from frontdesk.domain.business import Business
from frontdesk.folder.data_folder import DataFolder
from frontdesk.sample.seed import fill_with_sample
from frontdesk.service.readers import Readers, embedded
from frontdesk.settings import Settings
from frontdesk.testing import ScriptedModel
from frontdesk.understanding.chat.provider import Provider
from tests.desk import STAFF_KEY, Clock, Desk, running
from tests.mailbox import endpoint, mailbox  # noqa: F401
from tests.postgres import Postgres, programs
from tests.processes import Shell

hypothesis_settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
hypothesis_settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--database", choices=["sqlite", "postgresql"], default="sqlite")
    parser.addoption("--no-skips", action="store_true", help="Count a skipped test as a failure.")


ON_SQLITE_ONLY = """
    browser deploy domain evals examples understanding test_alone.py test_commands.py test_doctor.py
    test_document_formats.py test_document_library.py test_files.py test_fuzzing.py test_logs.py test_mcp.py
    test_agent_tools.py test_pages.py test_reference_servers.py test_replacement.py test_studio.py
    test_query_plans.py test_shared_commits.py
    test_telemetry.py test_voice.py test_agent.py test_dialogue.py test_questions.py test_websocket.py
    locales speech test_ag_ui.py test_any_trade.py test_definition.py test_import_values.py test_limits.py
    test_outside_servers.py test_wording.py test_written_answers.py
"""
"""These run no SQL that other tests do not, so the second pass would only repeat them."""


def pytest_ignore_collect(collection_path, config):
    repeats = collection_path.name in ON_SQLITE_ONLY.split()
    return (repeats and config.getoption("--database") == "postgresql") or None


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    report = yield
    if report.skipped and item.config.getoption("--no-skips"):
        report.outcome = "failed"
    return report


@pytest.fixture(autouse=True)
def no_live_settings(monkeypatch):
    """So that no test reaches the developer's own model or database."""
    for name in list(os.environ):
        if name.startswith(("FRONTDESK_", "OPENAI_", "LANGSMITH_", "LANGCHAIN_", "OTEL_")):
            monkeypatch.delenv(name)


@pytest.fixture(autouse=True)
def workflows_wait_to_be_asked(request, monkeypatch):
    """Else a complaint's follow-up would land at any moment of a test. `catch_up()` asks for it."""
    waits_for_them = {"browser", "endpoint", "mailbox"} & set(request.fixturenames)
    if not waits_for_them and request.path.parent.name != "workflows":
        monkeypatch.setattr("frontdesk.workflows.engine._LOOK_SECONDS", 3600)


@pytest.fixture(scope="session")
def postgres():
    if programs() is None:
        pytest.skip("needs PostgreSQL's server programs (initdb and pg_ctl)")
    with Postgres() as server:
        yield server


@pytest.fixture(scope="session")
def migrated_file(tmp_path_factory):
    """Migrating is half the cost of opening a desk, so desks start from a copy."""
    folder = DataFolder(Settings(data=tmp_path_factory.mktemp("migrated"), database_url=None))
    with folder.database():
        return folder.database_file


@pytest.fixture(scope="session")
def migrated_template(postgres):
    with closing(Database.postgresql(url := postgres.new_database())) as database:
        migrate(database)
    return url.rpartition("/")[2]


@pytest.fixture
def database_url(request):
    """A new database if the suite runs on PostgreSQL; else None. For a desk it has its tables already."""
    if request.config.getoption("--database") != "postgresql":
        return None
    for_a_desk = "open_desk" in request.fixturenames
    template = request.getfixturevalue("migrated_template") if for_a_desk else "template0"
    return request.getfixturevalue("postgres").new_database(template=template)


@pytest.fixture(scope="session")
def embedded_understanding():
    understanding = embedded(Business())
    understanding.load()
    return understanding


@pytest.fixture
def shell(tmp_path, database_url):
    return Shell(tmp_path, database_url)


@pytest.fixture
async def open_desk(tmp_path, database_url, migrated_file, embedded_understanding):
    """Opens the sample business on a Monday morning, 4 January 2027.

    `toml` is added to its `frontdesk.toml`, or with `own=True` replaces it. `model` is a ScriptedModel.
    `servers` is the `mcpServers` of its `mcp.json`.
    """
    async with AsyncExitStack() as stack:

        async def opened(toml="", *, own=False, model=None, servers=None, **settings):
            given = {"timezone": "UTC", "rate_limit": 0, "staff_key": STAFF_KEY, "database_url": database_url}
            folder, clock = DataFolder(Settings(data=tmp_path / "data", **given | settings)), Clock()
            if not database_url and not folder.database_file.exists():
                folder.create()
                shutil.copy(migrated_file, folder.database_file)
            fill_with_sample(folder, clock())
            kept = "" if own else folder.business_file.read_text(encoding="utf-8")
            folder.business_file.write_text(f"{kept}\n{toml}", encoding="utf-8")
            if servers is not None:
                (folder.path / "mcp.json").write_text(json.dumps({"mcpServers": servers}), encoding="utf-8")
            readers = Readers(embedded_understanding)
            if model is not None:
                provider = Provider("scripted", "a-key-for-the-scripted-model", model.url)
                stack.push_async_callback(provider.aclose)
                readers = Readers(embedded_understanding, provider)
            return await stack.enter_async_context(running(Desk(folder, clock, readers)))

        yield opened


@pytest.fixture
async def desk(open_desk):
    return await open_desk()


@pytest.fixture
async def model():
    async with ScriptedModel() as scripted:
        yield scripted
