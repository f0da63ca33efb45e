import asyncio
import os
import sqlite3
import threading
import zlib
from contextlib import closing

import numpy as np
import pytest

from frontdesk.mcp_servers.docs import library as libraries
from frontdesk.mcp_servers.docs import reading
from frontdesk.mcp_servers.docs.library import Library
from tests.office_files import line, pdf


class Folder:
    """Documents, and an encoder that only notes what it is given."""

    def __init__(self, base):
        self.path, self.cache, self.encoded = base / "docs", base / ".cache" / "docs.db", []
        self.open = threading.Event()
        self.open.set()
        self.restart()

    def restart(self):
        self.library = Library(self.path, self.cache, self._encode)
        self.encoded.clear()

    def write(self, name, content="Some text."):
        (file := self.path / name).parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content.encode() if isinstance(content, str) else content)

    async def files(self, *, staff=False):
        """Each with the reason why it was skipped, or else its text."""
        shelf = await self.library.shelf(staff=staff)
        return {each.file.name: each.problem or each.passages[0].text for each in shelf.documents}

    def _encode(self, texts):
        self.open.wait()
        self.encoded += texts
        return np.eye(16, dtype=np.float32)[[zlib.crc32(text.encode()) % 16 for text in texts]]


@pytest.fixture
def docs(tmp_path):
    return Folder(tmp_path)


async def test_no_folder_is_no_documents_and_needs_no_encoder_or_cache(docs):
    assert await docs.files() == {}
    assert not docs.encoded and not docs.cache.parent.exists()


async def test_added_changed_and_removed_files_show_at_the_next_question(docs):
    docs.write("a.md", "Tea is free.")
    assert await docs.files() == {"a.md": "Tea is free."}
    docs.write("a.md", "Tea is dearer.")
    docs.write("more/b.TXT", "Cake too.")
    assert await docs.files() == {"a.md": "Tea is dearer.", "more/b.TXT": "Cake too."}
    (docs.path / "a.md").unlink()
    assert await docs.files() == {"more/b.TXT": "Cake too."}


async def test_a_watched_folder_is_read_with_nobody_asking(docs, monkeypatch):
    monkeypatch.setattr(libraries, "LOOK_SECONDS", 0.01)
    async with docs.library.watching(), asyncio.timeout(60):
        docs.write("a.md", "Tea is free.")
        while "Tea is free." not in docs.encoded:
            await asyncio.sleep(0.01)


async def test_only_what_changed_is_encoded_even_after_a_restart(docs, monkeypatch):
    docs.write("a.md", "Tea is free. Cake is dear.")
    docs.write("b.pdf", pdf([line("Dogs are welcome.", 700)]))
    await docs.files()
    docs.restart()
    docs.write("a.md", "Tea is free. Cake is cheap.")
    read_safely, parsed = reading.read_safely, []
    monkeypatch.setattr(reading, "read_safely", lambda *given: parsed.append(given[0]) or read_safely(*given))
    assert (await docs.files())["b.pdf"] == "Dogs are welcome."
    assert (sorted(docs.encoded), parsed) == (["Cake is cheap.", "cheap"], [".md"])


async def test_the_cache_forgets_a_file_that_was_removed_while_the_desk_was_off(docs):
    docs.write("b.pdf", pdf([line("The code is 4711.", 700)]))
    await docs.files()
    (docs.path / "b.pdf").unlink()
    docs.restart()
    await docs.files()
    with closing(sqlite3.connect(docs.cache)) as store:
        assert store.execute("SELECT count(*) FROM kept").fetchone() == (0,)
    assert b"The code" not in docs.cache.read_bytes()


@pytest.mark.parametrize("spoil", ["the file", "its folder"])
async def test_a_spoilt_cache_costs_only_time(docs, spoil):
    docs.write("a.md")
    spoilt = docs.cache if spoil == "the file" else docs.cache.parent
    spoilt.parent.mkdir(exist_ok=True)
    spoilt.write_text("not a database" * 100)
    assert await docs.files() == {"a.md": "Some text."}


async def test_a_file_that_cannot_be_read_is_named_once_and_costs_only_itself(docs, caplog):
    docs.write("a.md")
    docs.write("scan.pdf", pdf(["0 0 595 842 re f"]))
    docs.write("old.doc")
    os.mkfifo(docs.path / "pipe.txt")
    await docs.files()
    files = await docs.files()
    assert files["a.md"] == "Some text." and "OCR" in files["scan.pdf"]
    assert ".docx" in files["old.doc"] and "ordinary" in files["pipe.txt"]
    assert caplog.text.count("scan.pdf") == 1


async def test_litter_is_ignored(docs):
    litter = ["~$menu.docx", ".~lock.menu.docx#", ".draft.md", ".git/x.md", "a.md~", "#a.md#", "Thumbs.db"]
    for name in [*litter, "page.html", "page_files/logo.png"]:
        docs.write(name)
    assert list(await docs.files(staff=True)) == ["page.html"]


async def test_a_name_from_a_windows_archive_is_legible(docs):
    try:
        docs.write(os.fsdecode("退款政策.txt".encode("gbk")))
    except OSError:
        pytest.skip("this file system takes only UTF-8 names")
    assert list(await docs.files()) == ["退款政策.txt"]


@pytest.mark.parametrize(
    "name",
    [
        *(
            "staff/a.md",
            "Staff/deep/a.md",
            "zh/staff/a.md",
            "staff/a.xls",
            "staff-only/a.md",
            "StaffOnly/a.md",
        ),
        *("For employees/a.md", "internal_docs/a.md", "private/a.md", "员工/a.md", "內部資料/a.md"),
        *("staff-handbook.md", "prices (internal).md", "员工手册.md"),
    ],
)
async def test_staff_files_are_not_even_named_to_others(docs, name):
    docs.write(name)
    assert await docs.files() == {}
    assert list(await docs.files(staff=True)) == [name]


async def test_a_name_that_only_resembles_a_staff_one_is_public(docs):
    names = ["international/a.md", "private events/a.md", "Stafford/a.md", "meet-our-staff.md", "会员/a.md"]
    for name in (names := [*names, "answers/staff-discount.md"]):
        docs.write(name)
    assert set(await docs.files()) == set(names)


async def test_links_lead_neither_out_nor_into_staff(docs, tmp_path):
    (tmp_path / "outside.md").write_text("Secret.")
    docs.write("staff/safe.md", "Secret.")
    docs.write(".draft.md", "Secret.")
    docs.write("a.md")
    links = {
        "out.md": "../outside.md",
        "up": "..",
        "in.md": "staff/safe.md",
        "team": "staff",
        "d.md": ".draft.md",
    }
    for name, target in (links | {"loop.md": "loop.md", "same.md": "a.md"}).items():
        (docs.path / name).symlink_to(target)
    files = await docs.files()
    assert set(files) == {*links, "loop.md", "same.md", "a.md"}
    assert all("link" in files[name] for name in links) and files["same.md"] == "Some text."


async def test_a_folder_that_staff_links_to_is_for_staff(docs):
    docs.write("ours/safe.md")
    (docs.path / "staff").symlink_to("ours")
    assert await docs.files() == {}


async def test_a_long_reading_holds_up_neither_a_search_nor_a_removal(docs, monkeypatch):
    docs.write("a.md")
    docs.write("b.md")
    await docs.files()
    monkeypatch.setattr(libraries, "PATIENCE_SECONDS", 0)
    docs.open.clear()
    async with docs.library.watching():
        try:
            docs.write("long.md", "Something new.")
            assert not (await docs.library.shelf(staff=False)).complete
            (docs.path / "b.md").unlink()
            assert list(await docs.files()) == ["a.md"]
        finally:
            docs.open.set()
