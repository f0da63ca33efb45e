"""How a PostgreSQL connection is checked, and how its transactions begin."""

from typing import Any

import sqlalchemy as sa

from frontdesk.domain.errors import SetupError


def require_utf8(connection: Any, _record: Any) -> None:
    name, encoding = connection.info.dbname, connection.info.parameter_status("server_encoding")
    if encoding != "UTF8":
        connection.close()
        raise SetupError(
            f'The PostgreSQL database "{name}" is encoded in {encoding}, and Frontdesk needs UTF8. Make one '
            "with `createdb --encoding=UTF8 --locale=C --template=template0 NAME`, and name it in "
            "FRONTDESK_DATABASE_URL."
        )


def begin(connection: sa.Connection, *, write: bool, idle_seconds: int | None) -> None:
    """In one round trip, which also finds out whether the server has dropped the pooled connection.

    The driver's own BEGIN, a ping and a SET would be three, and most transactions have few statements more.
    """
    commands = f"BEGIN ISOLATION LEVEL {'READ COMMITTED' if write else 'REPEATABLE READ'}"
    if idle_seconds:
        commands += f"; SET LOCAL idle_in_transaction_session_timeout = '{idle_seconds}s'"
    if _send(connection, commands):
        # Whatever dropped it, such as a restart, has dropped the pool's others too.
        connection.invalidate()
        connection.engine.dispose()
        if problem := _send(connection, commands):
            connection.invalidate()
            raise sa.exc.OperationalError(commands, None, Exception(problem))
    connection.begin()


def _send(connection: sa.Connection, commands: str) -> str:
    """Returns what went wrong, if anything did."""
    driver: Any = connection.connection.driver_connection
    try:
        return str(driver.pgconn.exec_(commands.encode()).error_message.decode(errors="replace"))
    except connection.dialect.loaded_dbapi.Error as error:
        return repr(error)
