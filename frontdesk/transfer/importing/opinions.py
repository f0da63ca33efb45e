"""Gives feedback the sentiment and topics that its file does not."""

from collections.abc import Sequence

from frontdesk.domain.slots import Opinion
from frontdesk.mcp_servers.feedback.entries import weighed
from frontdesk.transfer.importing.conventions import ReadOpinions
from frontdesk.transfer.importing.values import Record

_NO_WORDS = Opinion(sentiment="neutral", confidence=1)


def add_opinions(records: Sequence[Record], read_opinions: ReadOpinions, *, has_topics: bool) -> None:
    """In a file with a column of topics, an entry with a sentiment and no topics has none."""
    unread = [each for each in records if not (has_topics and "sentiment" in each)]
    texts = list(dict.fromkeys(each["feedback"] for each in unread if "feedback" in each))
    opinions = dict(zip(texts, read_opinions(texts), strict=True)) if texts else {}
    for record in unread:
        opinion = opinions.get(record.get("feedback"), _NO_WORDS)
        record.setdefault("sentiment", weighed(opinion.sentiment, record.get("rating")))
        record.setdefault("topics", opinion.topics)
