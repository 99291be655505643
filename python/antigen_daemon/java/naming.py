"""What Java, and a project's build, demand of names."""

from dataclasses import dataclass

_KEYWORDS = """
    abstract assert boolean break byte case catch char class const continue default do double else enum
    extends false final finally float for goto if implements import instanceof int interface long native
    new null package private protected public return short static strictfp super switch synchronized
    this throw throws transient true try void volatile while"""
KEYWORDS = frozenset(_KEYWORDS.split())


@dataclass(frozen=True)
class Naming:
    """Of the test classes that a build runs."""

    prefix: str = ""
    suffix: str = "Test"
    tags: tuple[str, ...] = ()

    def class_for(self, subject: str) -> str:
        return self.prefix + subject + self.suffix
