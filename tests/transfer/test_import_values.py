from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from frontdesk.transfer.formulas import guarded, unguarded
from frontdesk.transfer.importing.dates import moment_of
from frontdesk.transfer.importing.ratings import STARS, Scale, read_rating, scale_in
from frontdesk.transfer.importing.remarks import Unreadable

SHANGHAI = ZoneInfo("Asia/Shanghai")


def test_dates_are_read_however_they_are_spelt():
    spellings = {
        "2026-03-14 15:05": [
            "2026-03-14T07:05:00.123Z",
            "2026-03-14 12:35:00+0530",
            "2026/03/14 3:05:00 PM GMT+8",
            "Sat, 14 Mar 2026 02:05:00 -0500",
            "March 14th, 2026 at 3:05 p.m.",
            "Sat Mar 14 07:05:00 UTC 2026",
            "Sat Mar 14 2026 15:05:00 GMT+0800 (China Standard Time)",
            "14-Mar-26 15:05 CST",
            "14.03.2026 15.05",
            "2026年3月14日 下午3点5分",
            "2026年03月14日（周六）15:05",
            "２０２６-０３-１４ １５:０５",
            "2026-03-14 08:05 Europe/Paris",
            "46095.6284722222",
            "1773471900",
            "1773471900000",
            "20260314150500",
        ],
        "2026-03-15 00:30": ["2026年3月14日 晚上12点30分", "2026年3月15日 凌晨12:30", "2026-03-14 24:30"],
        "2026-03-15 01:00": ["2026年3月14日 晚上1点"],
        "2026-03-14 23:00": ["2026年3月14日 晚上11点", "2026年3月14日 晚上23:00"],
        "2026-03-14 11:30": ["2026年3月14日 中午11:30"],
        "2026-03-14 13:00": ["2026年3月14日 中午1点"],
        "2026-03-14 00:00": ["20260314", "14/3/26", "14 March 2026", "46095", "2026-03-14 12:00 AM"],
    }
    for meant, texts in spellings.items():
        for text in texts:
            assert f"{moment_of(text, 'day-first', SHANGHAI).astimezone(SHANGHAI):%F %H:%M}" == meant, text


def test_the_zones_name_settles_the_hour_that_comes_twice():
    for name, hour in (("EDT", 5), ("EST", 6)):
        assert moment_of(f"2026-11-01 1:30 {name}", "day-first", ZoneInfo("America/New_York")).hour == hour


@pytest.mark.parametrize(
    "text",
    [
        "yesterday",
        "2026-02-30",
        "March 2026",
        "14/03",
        "2026",
        "2026-03-14 25:00",
        "3/14/2026",
        "2026-03-14 9:00 IST",
    ],
)
def test_what_is_no_certain_date_is_refused(text):
    with pytest.raises(Unreadable):
        moment_of(text, "day-first", SHANGHAI)


def test_ratings_are_read_however_they_are_spelt():
    fours = [
        "4",
        "4.0",
        "４",
        "4 stars",
        "4/5",
        "8/10",
        "4.0 out of 5 stars",
        "80%",
        "★★★★☆",
        "⭐️⭐️⭐️⭐️",
        "四星",
        "4分",
        "FOUR",
        "4 - Good",
        "满意",
        "3,5",
    ]
    assert {text: read_rating(text).stars(STARS) for text in fours} == dict.fromkeys(fours, 4)
    assert [read_rating(str(n)).stars(Scale(0, 10)) for n in (0, 3, 5, 8, 10)] == [1, 2, 3, 4, 5]
    assert [read_rating(str(n)).stars(Scale(3, 1)) for n in (1, 2, 3)] == [5, 3, 1]
    assert [read_rating(text) for text in ("six", "-4", "4-5", "2026-04-05")] == [None] * 4


def test_a_header_may_give_the_scale():
    headers = {
        "Score (0-10)": Scale(0, 10),
        "On a scale of 1 to 7, how was it?": Scale(1, 7),
        "Rating (1 = best, 5 = worst)": Scale(5, 1),
        "Rating (1 = poor, 5 = excellent)": STARS,
        "评分（满分10分）": Scale(0, 10),
        "1. Rate our 3 shops": None,
    }
    assert {header: scale_in(header) for header in headers} == headers


@given(st.text("'=+-@ \t\ra1"))
def test_a_guarded_cell_never_runs_and_always_comes_back(text):
    assert not guarded(text).lstrip(" ").startswith(tuple("=+-@\t\r"))
    assert unguarded(guarded(text)) == text
