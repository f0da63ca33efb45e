import pytest

from frontdesk.understanding.detection import detect_language


@pytest.mark.parametrize(
    ("text", "previous", "language"),
    [
        ("I need a room", "zh", "en"),
        ("我要订会议室", "en", "zh"),
        ("帮我book一个meeting room", None, "zh"),
        ("Do you have any 包子 on the menu?", None, "en"),
        ("Ｉ ｎｅｅｄ ａ ｒｏｏｍ", "zh", "en"),
        ("", None, "en"),
    ],
)
def test_a_message_shows_its_language(text: str, previous: str | None, language: str) -> None:
    assert detect_language(text, previous) == language


@pytest.mark.parametrize("text", ["ok", "2pm", "BK-7F3A", "Anna Lee, anna@example.com", "👍"])
def test_a_message_in_no_language_keeps_the_threads(text: str) -> None:
    assert detect_language(text, "zh") == "zh"
