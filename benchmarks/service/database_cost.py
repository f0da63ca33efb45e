"""What one turn asks of PostgreSQL."""

import psutil
import psycopg

from benchmarks.service.contenders import Stage, contender
from benchmarks.service.load import under_load

_PROGRESS = """
    SELECT pg_current_wal_lsn() - '0/0', pg_snapshot_xmax(pg_current_snapshot())::text::bigint,
           pg_database_size(current_database())
"""


async def database_cost(stage: Stage, seconds: float) -> str:
    folder = stage.new_business(on_postgres=True)
    assert stage.postgres is not None and folder.settings.database_url is not None
    server = psutil.Process(int((stage.postgres.folder / "data" / "postmaster.pid").read_text().split()[0]))
    with psycopg.connect(folder.settings.database_url.get_secret_value(), autocommit=True) as connection:

        def spent() -> list[float]:
            cpu = sum(sum(each.cpu_times()[:4]) for each in [server, *server.children()])
            return [cpu, *map(float, connection.execute(_PROGRESS).fetchall()[0])]

        async with contender("frontdesk-postgresql", stage, folder) as entered:
            await under_load(entered.client, seconds / 5)
            before, turns = spent(), await under_load(entered.client, seconds)
            cpu, log, writes, size = ((new - old) / turns for old, new in zip(before, spent(), strict=True))
    return (
        f"{1000 * cpu:.1f} ms of its CPU, {writes:.1f} writing transactions, "
        f"{log / 1000:.1f} kB of log and {size / 1000:.1f} kB of tables"
    )
