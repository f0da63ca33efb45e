"""How often the sentiment and the topics of feedback are read as their labels have them."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from evals.scores import CASES, Item, Score, Split, read_items
from frontdesk.domain.slots import Opinion
from frontdesk.understanding.reader import Understanding

Read = Sequence[tuple[Item, Opinion]]


_POLAR = ("positive", "negative")
_FOUR_TOPICS = ("food", "service", "price", "ambience")
# The topic for each public aspect, by the start of its name. Aspects with no counterpart are left out.
_ASPECTS = {
    "food": ("food", "dish_"),
    "service": ("service_waiters_attitude",),
    "waiting": ("service_wait_time", "service_serving_speed"),
    "price": ("price",),
    "ambience": ("ambi", "noise", "environment_decoration", "environment_noise", "environment_space"),
    "cleanliness": ("environment_cleaness",),
}


async def score(
    understanding: Understanding, data: Path | None, *, split: Split, sample: int | None
) -> list[Score]:
    async def read(path: Path) -> Read:
        return [(item, await understanding.opinion(item["text"])) for item in read_items(path, split, sample)]

    own = await read(CASES / "opinions.jsonl")
    name = "opinions (model-labelled)"
    scores = [
        _sentiment(name, own, lambda item: item["sentiment"]),
        _topics("Topics, F1", name, own, None),
        _topic_sentiment(name, own),
    ]
    if data is None:
        return scores

    for name, target in (("yelp_sentences_en", 0.92), ("waimai_zh", 0.88)):
        reviews = await read(data / "reviews" / f"{name}.jsonl")
        scores.append(_sentiment(name, reviews, lambda item: item["sentiment"], target))

    name = "semeval2014_restaurants_en"
    reviews = await read(data / "reviews" / f"{name}.jsonl")
    scores += [_topics(f"Topic {topic}, F1", name, reviews, [topic], 0.8) for topic in _FOUR_TOPICS]
    scores.append(_topic_sentiment(name, reviews))

    for name, topics in (("cebab_en", ("food", "service", "ambience")), ("asap_zh", tuple(_ASPECTS))):
        reviews = await read(data / "reviews" / f"{name}.jsonl")
        scores += [
            _sentiment(name, [each for each in reviews if each[0]["stars"] != 3], _by_stars),
            _topics("Topics, F1", name, reviews, topics),
            _topic_sentiment(name, reviews),
        ]
    return scores


def _by_stars(item: Item) -> str:
    return "positive" if item["stars"] > 3 else "negative"


def _labels(item: Item) -> Mapping[str, set[str]]:
    """The labels that an item gives each topic. Several aspects may belong to one topic."""
    if "topics" in item:
        return {topic: {label} for topic, label in item["topics"].items()}
    labels: dict[str, set[str]] = {}
    for aspect, label in item["aspects"].items():
        topics = (topic for topic, starts in _ASPECTS.items() if aspect.startswith(starts))
        if (topic := "service" if aspect == "service" else next(topics, None)) and label != "unknown":
            labels.setdefault(topic, set()).add(label)
    return labels


def _is_labelled(item: Item, topic: str) -> bool:
    """CEBaB, the set with `reader_stars`, says `unknown` for an absent aspect and omits an unlabelled one."""
    if "reader_stars" not in item:
        return True
    aspect = "ambiance" if topic == "ambience" else topic
    return item["aspects"].get(aspect) not in (None, "no majority")


def _sentiment(name: str, read: Read, label: Callable[[Item], str], target: float | None = None) -> Score:
    """Where a set has only positive and negative items, a neutral reading is a miss."""
    misses = [
        f"{item['text']} → {opinion.sentiment}, not {label(item)}"
        for item, opinion in read
        if opinion.sentiment != label(item)
    ]
    return Score.right("Sentiment", name, len(read), misses, target)


def _topics(
    measure: str, name: str, read: Read, topics: Sequence[str] | None, target: float | None = None
) -> Score:
    """F1 over every pair of item and topic. With `topics` None, every topic counts."""
    hits, misses = 0, []
    for item, opinion in read:
        wanted = _labels(item)
        for topic in topics or sorted({*wanted, *opinion.topics}):
            if not _is_labelled(item, topic):
                continue
            if topic in wanted and topic in opinion.topics:
                hits += 1
            elif topic in wanted or topic in opinion.topics:
                misses.append(f"{item['text']} → {'missed' if topic in wanted else 'added'} {topic}")
    f1 = 2 * hits / (2 * hits + len(misses)) if misses else 1
    return Score(measure, name, len(read), f1, target, misses=misses)


def _topic_sentiment(name: str, read: Read) -> Score:
    """Among the topics that were found, and whose label is plainly positive or negative."""
    pairs = [
        (item, topic, opinion.topics[topic], label)
        for item, opinion in read
        for topic, labels in _labels(item).items()
        for label in _POLAR
        if labels == {label} and topic in opinion.topics
    ]
    misses = [
        f"{item['text']} → {topic} {heard}, not {label}"
        for item, topic, heard, label in pairs
        if heard != label
    ]
    return Score.right("Sentiment of a found topic", name, len(pairs), misses)
