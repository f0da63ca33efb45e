"""Column types that behave alike on SQLite and PostgreSQL."""

import json
import zlib
from datetime import UTC, datetime
from typing import Any

import sqlalchemy as sa
from pydantic_core import to_json

from frontdesk.domain.text import storable


class Text(sa.TypeDecorator[str]):
    impl = sa.Text
    cache_ok = True

    def process_bind_param(self, value: str | None, dialect: sa.Dialect) -> str | None:
        return storable(value)  # type: ignore[no-any-return]


class Packed(sa.TypeDecorator[Any]):
    """Compressed JSON, for what every turn keeps and no query looks into. Bytes are taken to be JSON."""

    impl = sa.LargeBinary
    cache_ok = True

    def process_bind_param(self, value: Any, dialect: sa.Dialect) -> bytes | None:
        if value is None:
            return None
        return zlib.compress(value if isinstance(value, bytes) else to_json(value))

    def process_result_value(self, value: bytes | None, dialect: sa.Dialect) -> Any:
        return unpacked(value)


def unpacked(stored: bytes | None) -> Any:
    return None if stored is None else json.loads(zlib.decompress(stored))


class Moment(sa.TypeDecorator[datetime]):
    """Stored as UTC with no zone; read back with it."""

    impl = sa.DateTime
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: sa.Dialect) -> datetime | None:
        return value and value.astimezone(UTC).replace(tzinfo=None)

    def process_result_value(self, value: datetime | None, dialect: sa.Dialect) -> datetime | None:
        return value and value.replace(tzinfo=UTC)
