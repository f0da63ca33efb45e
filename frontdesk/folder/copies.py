"""Takes erasures to the data folder's copies of the database: backups, and the file that a move left."""

import logging
import re
import shutil
import threading
from contextlib import closing
from datetime import datetime
from pathlib import Path
from tempfile import TemporaryDirectory

import sqlalchemy as sa

from frontdesk.database.engine import Database
from frontdesk.database.faults import Unavailable
from frontdesk.database.schema import migrate
from frontdesk.database.scrubbing import scrub
from frontdesk.domain.errors import FrontdeskError
from frontdesk.folder.backup import SNAPSHOT, is_backup, pack, unpack
from frontdesk.folder.data_folder import DataFolder
from frontdesk.privacy.restoring import carry_over

log = logging.getLogger(__name__)

_SET_ASIDE = re.compile(r"frontdesk\.db\.old\d*")
# Or the slower of two erasures would put back whom the other removed.
_ONE_AT_A_TIME = threading.Lock()


def erase_from_copies(folder: DataFolder, current: Database, now: datetime) -> bool:
    """False if one could not be cleared. The next erasure tries it again."""
    cleared = True
    with _ONE_AT_A_TIME:
        for file in sorted(folder.path.rglob("*")):
            # Hidden ones are drafts and caches.
            if not file.is_file() or any(part[0] == "." for part in file.relative_to(folder.path).parts):
                continue
            try:
                if _SET_ASIDE.fullmatch(file.name):
                    _erase_from_database(file, current, now)
                # Opening the live database's files would drop this process's locks on them.
                elif not file.name.startswith(SNAPSHOT) and file.stat().st_size and is_backup(file):
                    _erase_from_backup(file, current, now)
            except (FrontdeskError, OSError, sa.exc.DatabaseError) as error:
                log.warning("%s may still hold erased people (%s). Delete it.", file, type(error).__name__)
                cleared = False
    return cleared


def _erase_from_database(file: Path, current: Database, now: datetime) -> bool:
    """Whether it held anyone."""
    with closing(Database.sqlite(file)) as copy:
        migrate(copy)
        with current.transaction(write=False) as source, copy.transaction() as target:
            held = carry_over(source, target, now)
        if not scrub(copy, rewrite=True):
            raise Unavailable(f"{file} could not be rewritten.")
    return held


def _erase_from_backup(file: Path, current: Database, now: datetime) -> None:
    with TemporaryDirectory(prefix=".frontdesk-backup-", dir=file.parent) as name:
        manifest = unpack(file, scratch := Path(name))
        if _erase_from_database(scratch / SNAPSHOT, current, now):
            files = {each: scratch / each for each in manifest.files}
            pack(draft := scratch / ".draft", files, manifest.created_at)
            # Old backups are often pruned by their time.
            shutil.copystat(file, draft)
            draft.replace(file)
