"""What the tables are made of."""

from typing import Any

from sqlalchemy import (
    Column,
    ForeignKey,
    Integer,
    MetaData,
    Table,
)

from frontdesk.database.columns import Text

metadata = MetaData()


def required(name: str, kind: Any, *constraints: Any) -> Column[Any]:
    return Column(name, kind, *constraints, nullable=False)


def thread_column(primary_key: bool = False) -> Column[Any]:
    owned = ForeignKey("threads.id", ondelete="CASCADE")
    return Column("thread_id", Text, owned, nullable=False, primary_key=primary_key)


def numbered(name: str, *columns: Any) -> Table:
    # A number is never given out twice: an erased customer's token must not open the next one's account.
    return Table(name, metadata, Column("id", Integer, primary_key=True), *columns, sqlite_autoincrement=True)
