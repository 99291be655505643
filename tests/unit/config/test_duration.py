from datetime import timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from antigen_daemon.config.duration import LONGEST, format_duration, parse_duration, parse_minutes


@pytest.mark.parametrize(
    ("text", "seconds"),
    [
        ("300s", 300),
        ("5m", 300),
        ("1h", 3600),
        ("1h30m", 5400),
        (" 1.5 H ", 5400),
        ("2 minutes", 120),
        ("50ms", 0.05),
    ],
)
def test_reads_durations_as_people_write_them(text, seconds):
    assert parse_duration(text) == timedelta(seconds=seconds)


@pytest.mark.parametrize(
    "value", [5, "5", "", "m", "-5m", "0s", "5d", "1,5h", "5m x", "9" * 400 + "h", True, None]
)
def test_refuses_what_is_not_a_usable_duration(value):
    with pytest.raises(ValueError, match="expected a duration"):
        parse_duration(value)


def test_the_folder_layout_counts_minutes():
    assert [parse_minutes(each).total_seconds() for each in (5, "0.5", "90s")] == [300, 30, 90]


@given(st.integers(1, LONGEST // timedelta(milliseconds=1)))
def test_reads_back_what_it_writes(millis):
    duration = timedelta(milliseconds=millis)
    assert parse_duration(format_duration(duration)) == duration


@given(st.text("0123456789.smh -e\n٣") | st.text())
def test_any_text_gives_a_duration_in_range_or_our_message(text):
    try:
        outcome = timedelta() < parse_duration(text) <= LONGEST
    except ValueError as error:
        outcome = str(error).startswith("expected a duration")
    assert outcome
