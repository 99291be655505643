"""Which tests a build runs."""

import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import astuple, dataclass, fields

from antigen_daemon.config.glob import any_glob_matches

_TAG = re.compile(r"any\(\)|none\(\)|[^\s()&|!]+")


@dataclass(frozen=True)
class Selection:
    """The filters of one test task, in Gradle's terms. An empty list of includes includes everything."""

    name: str
    includes: tuple[str, ...] = ()  # Ant patterns for class files
    excludes: tuple[str, ...] = ()
    include_tests: tuple[str, ...] = ()  # globs for classes or methods
    exclude_tests: tuple[str, ...] = ()
    include_tags: tuple[str, ...] = ()  # JUnit's tag expressions
    exclude_tags: tuple[str, ...] = ()

    def runs(self, class_name: str, method: str, tags: Collection[str]) -> bool:
        outer = class_name.partition("$")[0]
        file = outer.replace(".", "/") + ".class"
        names = (outer, class_name, f"{class_name}.{method}")
        return (
            (not self.includes or any(_ant(each).fullmatch(file) for each in self.includes))
            and not any(_covers(each, file) for each in self.excludes)
            and (not self.include_tests or _named(self.include_tests, names))
            and not _named(self.exclude_tests, names)
            and (not self.include_tags or any(_holds(each, tags) for each in self.include_tags))
            and not any(_holds(each, tags) for each in self.exclude_tags)
        )

    def tags(self) -> list[str]:
        """Those that its includes mention."""
        return [tag for each in self.include_tags for tag in _TAG.findall(each) if "(" not in tag]

    def __str__(self) -> str:
        filters = list(zip(fields(self), astuple(self), strict=True))[1:]
        said = (f"{each.name.replace('_', ' ')} {', '.join(values)}" for each, values in filters if values)
        return f"{self.name}: {'; '.join(said)}"


def is_run(selections: Sequence[Selection], class_name: str, method: str, tags: Collection[str]) -> bool:
    """With no word from the build, every test runs."""
    return not selections or any(each.runs(class_name, method, tags) for each in selections)


def _ant(pattern: str) -> re.Pattern[str]:
    wildcards = {"**/": "(.*/)?", "/**": "(/.*)?", "**": ".*", "*": "[^/]*", "?": "[^/]"}
    tidy = re.sub("/$", "/**", pattern.replace("\\", "/")).lstrip("/")
    pieces = re.split(r"(\*\*/|/\*\*$|^\*\*$|\*|\?)", tidy)
    return re.compile("".join(wildcards.get(piece) or re.escape(piece) for piece in pieces))


def _covers(pattern: str, file: str) -> bool:
    """To exclude a folder is to exclude what is in it."""
    steps = file.split("/")
    return any(_ant(pattern).fullmatch("/".join(steps[:end])) for end in range(1, len(steps) + 1))


def _named(patterns: Iterable[str], names: Sequence[str]) -> bool:
    """A pattern that starts with a capital is for names without their package."""
    package = len(names[0]) - len(names[0].rpartition(".")[2])
    simple = [name[package:] for name in names]
    return any(any_glob_matches([each], *(simple if each[:1].isupper() else names)) for each in patterns)


def _holds(expression: str, tags: Collection[str]) -> bool:
    truths = {"any()": bool(tags), "none()": not tags, **dict.fromkeys(tags, True)}
    text = _TAG.sub(lambda tag: str(int(truths.get(tag[0], False))), expression)
    groups = 1
    while groups:
        text, groups = re.subn(r"\(([^()]*)\)", lambda group: str(int(_flat(group[1]))), text)
    return _flat(text)


def _flat(expression: str) -> bool:
    """Of ones and zeros, with no parentheses."""
    return any(
        all(("1" in term) != bool(term.count("!") % 2) for term in option.split("&"))
        for option in expression.split("|")
    )
