"""Keeps a message in which the desk found no intent, or none of its business, so that staff can teach it."""

import sqlalchemy as sa

from frontdesk.database.tables.conversations import threads
from frontdesk.database.tables.docs import unclear_messages
from frontdesk.nodes.turn import Turn
from frontdesk.understanding.reader import Reading, serving


async def keep_if_unclear(reading: Reading, text: str, turn: Turn) -> None:
    off_topic = serving(turn.services.jobs, "off_topic")
    is_understood = reading.exchange or any(each.intent != off_topic for each in reading.starts)
    if is_understood or reading.answer or reading.details.choice or not any(map(str.isalpha, text)):
        return
    if turn.services.business.policies.get("docs", {}).get("keep_question") == "never":
        return
    row = {"thread_id": turn.thread_id, "turn_id": turn.id}

    def keep(connection: sa.Connection) -> None:
        # A replay finds its row there, and Studio's threads are not stored.
        is_stored = sa.exists().where(threads.c.id == turn.thread_id)
        if connection.scalar(sa.select(is_stored & ~sa.select(unclear_messages).filter_by(**row).exists())):
            connection.execute(unclear_messages.insert(), row | {"message": text, "created_at": turn.sent_at})

    await turn.journal.commit(keep)
