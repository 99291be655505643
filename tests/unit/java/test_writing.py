import pytest

from antigen_daemon.java.literals import string_literal
from antigen_daemon.java.regexes import java_regex


def test_text_stays_text_in_a_literal():
    assert string_literal('a"\\u000a\n*/é😀') == r'"a\"\\u000a\n*/\u00e9\ud83d\ude00"'


@pytest.mark.parametrize(
    ("pattern", "regex"),
    [
        (r"^\d+$", r"^\d+$"),
        (r"\d", r"(?s:.*)\d(?s:.*)"),
        (r"^a|b$", r"(?s:.*)(?:^a|b\z)(?s:.*)"),
        (r"^(a|b)\$", r"^(a|b)\$(?s:.*)"),
        (r"^[[&]{2}{x}$", r"^[\[\&]{2}\{x\}$"),
        (r"^(?<first_part>a)[^]$", r"^(a)[\s\S]$"),
        (r"^\s\S[\s\b\v]$", r"^[\s\p{Z}\ufeff][^\s\p{Z}\ufeff][\s\p{Z}\ufeff\x08\x0B]$"),
        (r"^.[.][\s\S]$", r"^[^\n\r\u2028\u2029][.][\s\S]$"),
        (r"^a\b", r"^a(?:(?<=\w)(?!\w)|(?<!\w)(?=\w))(?s:.*)"),
        (r"^\p{Letter}$", None),
        (r"^\0$", None),
        (r"(?m)^a$", None),
    ],
)
def test_a_pattern_means_the_same_in_java(pattern, regex):
    assert java_regex(pattern) == regex
