import os
import zlib

import pytest

from frontdesk.domain.untrusted import TooLarge, read_untrusted


def test_a_reader_gives_its_result_or_its_error():
    content = os.urandom(3_000_000)
    assert read_untrusted(zlib.decompress, zlib.compress(content)) == content
    with pytest.raises(zlib.error, match="header"):
        read_untrusted(zlib.decompress, b"not packed")


def test_a_reader_that_swells_or_never_ends_is_stopped():
    with pytest.raises(TooLarge, match="Split it"):
        read_untrusted(bytes.ljust, b"", 900_000_000)
    with pytest.raises(TooLarge):
        read_untrusted(sum, range(10**15), seconds=0.5)
