"""Makes a file ready to be searched, doing again only what the cache does not hold."""

import json
import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import PurePath
from typing import TYPE_CHECKING

from frontdesk.domain.text import storable
from frontdesk.domain.text.decoding import decode
from frontdesk.mcp_servers.docs.answers import answer_in, question_in
from frontdesk.mcp_servers.docs.cache import Cache, key_of
from frontdesk.mcp_servers.docs.folder import ANSWERS, File
from frontdesk.mcp_servers.docs.formats.blocks import Block, Unreadable
from frontdesk.mcp_servers.docs.formats.readers import Content, is_light, read_safely
from frontdesk.mcp_servers.docs.passages import Passage, cut_into_passages
from frontdesk.mcp_servers.docs.vocabulary import words_in

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

Encode = Callable[[Sequence[str]], "NDArray[np.float32]"]
"""Gives one unit vector for each text. It blocks."""

_READERS_VERSION = b"3"
"""Raise it when files are read differently, so that cached text is read again."""
_AT_ONCE = 256
_LONGEST_WORD = 30


class Stopped(Exception):
    """The service is closing."""


@dataclass(frozen=True, eq=False)
class Document:
    file: File
    problem: str = ""
    """Why it was skipped."""
    blocks: Sequence[Block] = ()
    passages: Sequence[Passage] = ()
    words: Sequence[list[str]] = ()
    """Of each passage, with those of its headings and the file's name."""
    vectors: dict[str, bytes] = field(default_factory=dict)
    """Of each sentence and word, as half-precision numbers."""
    cache_keys: Sequence[bytes] = ()
    unread_pages: Sequence[int] = ()
    question: str = ""
    """The one question that it is for, if it is an answer that staff wrote."""
    answer: str = ""
    code: str = Unreadable.code
    """The kind of `problem`."""


def has_meaning(word: str) -> bool:
    """To the encoder one number or code is much like another, so those match only exactly."""
    return word.isalpha() and len(word) <= _LONGEST_WORD


class Reader:
    def __init__(self, cache: Cache, encode: Encode, stopping: threading.Event) -> None:
        self._cache, self._encode, self._stopping = cache, encode, stopping

    def read(self, file: File) -> Document:
        if file.problem:
            return Document(file, file.problem)
        try:
            content = file.path.read_bytes()
            (blocks, unread), keys = self._content(file.suffix, content)
        except OSError as error:
            return Document(file, f"it cannot be opened: {error.strerror}")
        except Unreadable as error:
            return Document(file, str(error), code=error.code)
        written = storable(decode(content)) if PurePath(file.name).match(f"{ANSWERS}/*.md") else ""
        question = question_in(file.name, written)
        passages, title = cut_into_passages(blocks), PurePath(file.name).stem.partition(".")[0]
        words = [words_in("\n".join([title, *each.headings, each.text])) for each in passages]
        sentences = [sentence for each in passages for sentence in each.meanings]
        vocabulary = filter(has_meaning, {word for each in words for word in each})
        texts = {key_of(text.encode()): text for text in (*sentences, *vocabulary)}
        vectors, answer = self._vectors(texts), answer_in(written) if question else ""
        return Document(file, "", blocks, passages, words, vectors, [*keys, *texts], unread, question, answer)

    def _content(self, suffix: str, content: bytes) -> tuple[Content, list[bytes]]:
        if is_light(suffix, content):
            return read_safely(suffix, content), []
        key = key_of(_READERS_VERSION + suffix.encode() + content)
        if kept := self._cache.get([key]):
            blocks, unread = json.loads(kept[key])
            return Content([Block(*each) for each in blocks], unread), [key]
        read = read_safely(suffix, content)
        self._cache.put({key: json.dumps(read, ensure_ascii=False).encode()})
        return read, [key]

    def _vectors(self, texts: dict[bytes, str]) -> dict[str, bytes]:
        known = self._cache.get(texts)
        fresh = sorted((key for key in texts if key not in known), key=lambda key: len(texts[key]))
        for start in range(0, len(fresh), _AT_ONCE):
            if self._stopping.is_set():
                raise Stopped
            keys = fresh[start : start + _AT_ONCE]
            vectors = self._encode([texts[key] for key in keys]).astype("float16")
            made = {key: vector.tobytes() for key, vector in zip(keys, vectors, strict=True)}
            self._cache.put(made)
            known |= made
        return {text: known[key] for key, text in texts.items()}
