"""Search of the documents: the right passage first, and "I don't know" when they do not say.

The project's own questions on the sample business, `cases/documents.jsonl`, are model-labelled.
"""

import asyncio
import tempfile
import threading
from pathlib import Path

from evals.scores import CASES, Item, Score, Split, read_items
from frontdesk.domain.records.documents import FoundPassage
from frontdesk.mcp_servers.docs.cache import Cache
from frontdesk.mcp_servers.docs.folder import files_in
from frontdesk.mcp_servers.docs.index import Index, Query
from frontdesk.mcp_servers.docs.reading import Document, Encode, Reader
from frontdesk.mcp_servers.docs.search import ranked, search
from frontdesk.sample.seed import DOCS
from frontdesk.service.readers import shared_encoder
from frontdesk.understanding.reader import Understanding

FIRST = "The right passage first"
ANSWERED = "Answered, when the documents say"
UNKNOWN = '"I don\'t know", when they do not'
LEFT_ALONE = "An off-topic message is not answered"


async def score(
    understanding: Understanding, data: Path | None, *, split: Split, sample: int | None
) -> list[Score]:
    return await asyncio.to_thread(measure, data, split, sample, shared_encoder().encode)


def measure(data: Path | None, split: Split, sample: int | None, encode: Encode) -> list[Score]:
    with tempfile.TemporaryDirectory() as scratch:
        trial = _Trial(Path(scratch), encode, split, sample)
        scores = trial.everyday()
        if data:
            scores += trial.xquad(data / "docs", "en", "en", 0.96)
            scores += trial.xquad(data / "docs", "zh", "zh", 0.95)
            scores += trial.xquad(data / "docs", "zh", "en", 0.8)
            scores += trial.faq(data / "docs")
            scores += trial.off_topic(data / "intents")
        return scores


class _Trial:
    def __init__(self, scratch: Path, encode: Encode, split: Split, sample: int | None) -> None:
        self._scratch, self._encode, self._split, self._sample = scratch, encode, split, sample
        self._reader = Reader(Cache(scratch / "cache.db"), encode, threading.Event())

    def everyday(self) -> list[Score]:
        public = self._public_sample()
        asked = self._asked(CASES / "documents.jsonl")
        english = [each for each in public if ".zh." not in each.file.name]
        chinese = [(item, query) for item, query in asked if item["lang"] == "zh"]
        return [
            *_on_the_sample("own questions", Index(public), asked, both_languages=True),
            *_on_the_sample(
                "own Chinese questions, English text", Index(english), chinese, both_languages=False
            ),
        ]

    def xquad(self, folder: Path, asked_in: str, written_in: str, target: float) -> list[Score]:
        articles = _every(folder / f"xquad_{written_in}_articles.jsonl")
        # Numbered, since a title in the file's name would be a hint that the set does not give.
        files = {each["article"]: f"{number}.txt" for number, each in enumerate(articles)}
        documents = self._written(written_in, {files[each["article"]]: each["text"] for each in articles})
        paragraphs = {
            each["article"]: [_bare(part) for part in each["text"].split("\n\n")] for each in articles
        }
        index = Index(documents)
        without = {
            file: Index([each for each in documents if each.file.name != file]) for file in files.values()
        }
        first, answered, clear, unknown, kept = [], [], [], [], []
        for item, query in self._asked(folder / f"xquad_{asked_in}_questions.jsonl"):
            question, best = item["question"], index.passages[ranked(index, query)[0].row][1]
            right = _bare(best.text) in paragraphs[item["article"]][item["paragraph"]]
            found = search(index, query, 1)
            first.append((right, f"{question} → {best.text[:60]}"))
            answered.append((bool(found), question))
            clear.append((_is_clear(found), question))
            unknown.append((not search(without[files[item["article"]]], query, 1), question))
            if right and found and asked_in == written_in:
                kept.append((_bare(item["answer"]) in _bare(found[0].excerpt), question))
        name = f"xquad {asked_in}" if asked_in == written_in else f"xquad {asked_in} on {written_in}"
        return [
            _share(FIRST, name, first, target),
            _share(ANSWERED, name, answered, 0.85),
            _share(UNKNOWN, name, unknown, 0.9),
            _share("Answered even if taken for off-topic", name, clear),
            *([_share("The cut passage keeps the answer", name, kept)] if kept else []),
        ]

    def faq(self, folder: Path) -> list[Score]:
        articles = _every(folder / "faq_en_articles.jsonl")
        files = {each["article"]: f"{number}.md" for number, each in enumerate(articles)}
        texts = {
            files[each["article"]]: f"# {' '.join(each['title'].split())}\n\n{each['text']}"
            for each in articles
        }
        index, first, answered = Index(self._written("faq", texts)), [], []
        for item, query in self._asked(folder / "faq_en_questions.jsonl"):
            file, best = index.passages[ranked(index, query)[0].row]
            first.append((file == files[item["article"]], f"{item['question']} → {best.headings}"))
            answered.append((bool(search(index, query, 1)), item["question"]))
        return [_share(FIRST, "faq", first), _share(ANSWERED, "faq", answered)]

    def off_topic(self, folder: Path) -> list[Score]:
        index, scores = Index(self._public_sample()), []
        for name in ("clinc_off_topic", "smp2019_off_topic_zh"):
            texts = [item["text"] for item in read_items(folder / f"{name}.jsonl", self._split, self._sample)]
            results = [
                (not _is_clear(search(index, Query.of(text, self._encode), 1)), text) for text in texts
            ]
            scores.append(_share(LEFT_ALONE, name, results))
        return scores

    def _public_sample(self) -> list[Document]:
        return [each for each in self._read(DOCS) if not each.file.staff_only]

    def _asked(self, file: Path) -> list[tuple[Item, Query]]:
        items = read_items(file, self._split, self._sample)
        return [(item, Query.of(item["question"], self._encode)) for item in items]

    def _written(self, name: str, texts: dict[str, str]) -> list[Document]:
        (folder := self._scratch / name).mkdir(exist_ok=True)
        for file, text in texts.items():
            (folder / file).write_text(text, encoding="utf-8")
        return self._read(folder)

    def _read(self, folder: Path) -> list[Document]:
        return [self._reader.read(file) for file in files_in(folder)]


def _on_the_sample(
    name: str, index: Index, asked: list[tuple[Item, Query]], *, both_languages: bool
) -> list[Score]:
    right, unknown, left_alone = [], [], []
    for item, query in asked:
        found = next(iter(search(index, query, 1, item["lang"])), None)
        note = f"{item['question']} → {found and found.headings[-1]}"
        if item["sections"]:
            wanted = item["sections"][both_languages and item["lang"] == "zh"]
            right.append((found is not None and found.headings[-1] == wanted, note))
        elif item.get("off_topic"):
            left_alone.append((found is None or found.match != "clear", note))
        else:
            unknown.append((found is None, note))
    return [
        _share("Answered from the right passage", name, right),
        _share(UNKNOWN, name, unknown),
        _share(LEFT_ALONE, name, left_alone),
    ]


def _is_clear(found: list[FoundPassage]) -> bool:
    return bool(found) and found[0].match == "clear"


def _every(file: Path) -> list[Item]:
    return [*read_items(file, "tune"), *read_items(file, "report")]


def _bare(text: str) -> str:
    return "".join(filter(str.isalnum, text))


def _share(measure: str, name: str, results: list[tuple[bool, str]], target: float | None = None) -> Score:
    return Score.right(measure, name, len(results), [note for good, note in results if not good], target)
