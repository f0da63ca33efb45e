from contextlib import ExitStack, closing

import pytest

from frontdesk.database.engine import Database
from frontdesk.database.faults import Unavailable
from tests.postgres import Postgres


def setting(connection, name):
    return connection.exec_driver_sql(f"SHOW {name}").scalar()


async def test_a_read_sees_one_snapshot_and_a_write_may_not_idle(postgres):
    with closing(Database.postgresql(postgres.new_database())) as database:
        assert await database.write(setting, "transaction_isolation") == "read committed"
        assert await database.write(setting, "idle_in_transaction_session_timeout") == "30s"
        assert await database.read(setting, "transaction_isolation") == "repeatable read"
        assert await database.read(setting, "idle_in_transaction_session_timeout") == "0"


@pytest.mark.usefixtures("postgres")
async def test_a_restart_of_the_server_fails_only_what_is_asked_while_it_is_down():
    with Postgres() as server, closing(Database.postgresql(server.new_database())) as database:
        with ExitStack() as pooled:
            for _ in range(3):
                pooled.enter_context(database.transaction())
        server.stop()
        server.start()
        assert await database.write(setting, "server_encoding") == "UTF8"

        server.stop()
        with pytest.raises(Unavailable):
            await database.read(setting, "server_encoding")
        server.start()
        assert await database.read(setting, "server_encoding") == "UTF8"
