"""Java names for what the spec names in its own way."""

import re
from collections.abc import Iterable
from itertools import chain, count

from antigen_daemon.java.naming import KEYWORDS
from antigen_daemon.openapi.operation import Operation
from antigen_daemon.openapi.resources import parts
from antigen_daemon.specgen.words import singular, words
from antigen_daemon.specgen.writing.imports import IMPORTS

_LONGEST = 8
_RESERVED = "var yield clone equals finalize getClass hashCode notify notifyAll toString wait"
_INHERITED = """request anonymous afterwards alreadyDeleted cleanUp signIn openSession closeSession
    takeCleanups token env succeeded body"""
_OUTCOMES = {"register": "user", "signup": "user", "login": "session", "signin": "session"}
_NOT_A_SUBJECT = re.compile(r"api|rest|v\d+\w*|.*\{.*")


class Names:
    """Gives out each name once. Letter case does not tell two apart, as some are names of files."""

    def __init__(self, taken: Iterable[str] = ()) -> None:
        barred = (*KEYWORDS, *_RESERVED.split(), *_INHERITED.split(), *IMPORTS, *taken)
        self._taken = {each.lower() for each in barred}

    def take(self, *wishes: str) -> str:
        numbered = (f"{wishes[-1]}{number}" for number in count(2))
        name = next(each for each in chain(wishes, numbered) if each.lower() not in self._taken)
        self._taken.add(name.lower())
        return name


def camel(*texts: str) -> str:
    said = [word for text in texts for word in words(text)[:_LONGEST]]
    if not said or said[0][0].isdigit():
        said.insert(0, "the")
    return said[0][:40] + "".join(word[:40].capitalize() for word in said[1:])


def pascal(*texts: str) -> str:
    name = camel(*texts)
    return name[0].upper() + name[1:]


def action(operation: Operation) -> str:
    """What the operation does, as a method's name."""
    # Generated ids may end in the path and the method: get_order_api_v1_orders__order_id__get.
    suffix = re.sub(r"\W", "_", operation.path) + "_" + operation.method.lower()
    given = operation.operation_id.removesuffix(suffix)
    short = [text for text in (given, operation.summary) if 0 < len(words(text)) <= _LONGEST]
    return (
        camel(short[0]) if short else camel(operation.method, " ".join(_subjects(operation)[-2:]) or "root")
    )


def thing(operation: Operation) -> str:
    """What the path is about, in the singular."""
    *first, last = words(" ".join(_subjects(operation)[-1:])) or ("result",)
    return camel(*first, _OUTCOMES.get(last) or singular(last))


def subject(operation: Operation) -> str:
    """What the class of its tests is named for."""
    return pascal(next((each for each in (*operation.tags, *_subjects(operation)) if words(each)), "root"))


def _subjects(operation: Operation) -> list[str]:
    return [step for step in parts(operation.path) if not _NOT_A_SUBJECT.fullmatch(step)]
