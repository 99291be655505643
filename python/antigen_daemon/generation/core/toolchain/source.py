"""Just enough reading of Java source to outline it."""

import re

_COMMENT_OR_LITERAL = re.compile(
    r'//[^\n]*|/\*.*?(?:\*/|\Z)|"""(?:\\.|[^\\])*?(?:"""|\Z)|"(?:\\.|[^"\\\n])*"?|\'(?:\\.|[^\'\\\n])*\'?',
    re.DOTALL,
)
_PACKAGE = re.compile(r"\bpackage\s+([\w.\s]+);")
_TYPE = re.compile(r"(?<![.\w])(?:class|interface|enum|record)\s+\w")
_ARGUMENTS = re.compile(r"(@[\w.]+)\s*\((?:[^()]|\([^()]*\))*\)")


def bare(source: str) -> str:
    """The source without its comments, and with every literal emptied."""
    return _COMMENT_OR_LITERAL.sub(lambda found: " " if found[0][0] == "/" else '""', source)


def package_of(source: str) -> str:
    found = _PACKAGE.search(bare(source))
    return "".join(found[1].split()) if found else ""


def outline(source: str) -> list[str]:
    """Imports and signatures, one on each line: no bodies, initial values or annotation arguments."""
    lines: list[str] = []
    depth = skipped = 0
    pending = ""
    for token in re.split(r"([{};])", _ARGUMENTS.sub(r"\1", bare(source))):
        if skipped:
            skipped += {"{": 1, "}": -1}.get(token, 0)
        elif token not in ("{", "}", ";"):
            pending += token
        else:
            head, assigns, _ = " ".join(pending.split()).partition("=")
            opens_type = token == "{" and not assigns and bool(_TYPE.search(head))
            if token == "{" and not opens_type:
                skipped = 1
                if assigns:
                    continue
            if head and head != "static":
                lines.append("  " * depth + head.strip() + (" {" if opens_type else ";"))
            pending = ""
            depth += opens_type
            if token == "}" and depth:
                depth -= 1
                lines.append("  " * depth + "}")
    return lines
