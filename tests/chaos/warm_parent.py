"""Imported once, by the parent that services are forked from. It loads code and word lists, and no data."""

import gc
from datetime import datetime

import alembic.command  # noqa: F401
import sqlalchemy.dialects.postgresql.psycopg
import sqlalchemy.dialects.sqlite  # noqa: F401

import frontdesk.cli
import frontdesk.cli.serve  # noqa: F401
import tests.chaos.patches  # noqa: F401
from frontdesk.domain.business import Business
from frontdesk.jobs.built_in import built_in_jobs
from frontdesk.understanding.chat.provider import Provider
from frontdesk.understanding.exact import read_exactly
from frontdesk.understanding.reader import Situation
from tests.chaos import model

_now = datetime(2027, 1, 4, 9)
_text = model.booking(model.mark(1), 1, _now, _now)
_situation = Situation(now=_now, business=Business(), role="visitor")
read_exactly(_text, _situation)
built_in_jobs()
# Never called: building one imports the client's library.
Provider("scripted", "key", "http://127.0.0.1/v1")

# Otherwise each child's first collection would copy every page of the parent.
gc.freeze()
