"""Credentials that no recording showed, known by their shape or by the name in front of them."""

import re
from collections.abc import Iterator

from antigen_daemon.score.masking.traffic import NOT_SECRETS, IsSecret

Span = tuple[int, int]

_SHAPES = re.compile(
    r"(?=ey|B|:/|[sr]k|g[hil]|xo|PR)(?:"  # how they begin: this makes the search several times quicker
    r"(?<![\w-])(eyJ[\w-]{6,}(?:\.[\w-]*){0,4})"  # a JSON Web Token, whole or cut short
    r"|(?:Bearer|Basic) +((?![A-Za-z][a-z]*(?![\w~+/=-]))[\w.~+/-]{6,}=*)"
    r"|://[^/\s:@]*:([^/\s\"<>]+)@"
    r"|://([^/\s:@\"<>]{16,}):?@"  # a token in place of a user
    r"|(?<![\w-])(sk-ant-[\w-]+|(?:[sr]k_(?:live|test)_|gh[pousr]_|github_pat_|glpat-|xox[abpr]-)[\w-]{12,})"
    r"|PRIVATE KEY-----((?:[\w+/=\r\n]|\\+[/nr]){16,}))"
)
_NAME = re.compile(r"""(?<![\w-])([\w-]{2,80}+)(\\?["'])?[ \t]*(:|=(?!=))[ \t]*""")
_QUOTED = re.compile(r"""\\"(.*?)\\"|"((?:[^"\\\n]|\\.)*)"|'([^'\n]*)'""")
_BARE = re.compile(r"""(?:(?:Bearer|Basic|Token) +)?([^\s,;&"'<>(){}\[\]]+)""")


def shaped_spans(text: str, is_secret: IsSecret) -> Iterator[Span]:
    for match in _SHAPES.finditer(text):
        yield match.span(match.lastindex or 0)
    if ":" not in text and "=" not in text:
        return
    done = 0
    for match in _NAME.finditer(text):
        if match.start() < done or not is_secret(match[1]):
            continue
        if quoted := _QUOTED.match(text, match.end()):
            done = quoted.end()
            yield quoted.span(quoted.lastindex or 0)
        elif (bare := _BARE.match(text, match.end())) and _is_value(bare[1], match):
            done = bare.end()
            yield bare.span(1)


def _is_value(word: str, name: re.Match[str]) -> bool:
    """Tells `password=abc` from prose (`password: is required`) and from code (`token = login()`)."""
    if word in NOT_SECRETS:
        return False
    if name[0].endswith("="):
        return True
    return any(map(str.isdigit, word)) and (not word.isdigit() or not name[1].lower().endswith("tokens"))
