"""Random classes hand a value around in shared state. Running each whole with the fault gives the truth."""

import os
import random

from jinja2 import Template

from antigen_daemon.model.run import Verdict
from tests.support import jvm
from tests.support.data import FIXTURES
from tests.support.replays import compile_fixtures, play

FOLDER = FIXTURES / "sharing" / "classes"
CLASSES = 60
LISTS = (
    "new ArrayList<>()",
    "new LinkedList<>()",
    "new CopyOnWriteArrayList<>()",
    "Collections.synchronizedList(new ArrayList<>())",
)
MAPS = ("new HashMap<>()", "new LinkedHashMap<>()", "new TreeMap<>()")
WRITES = (
    *["{list}.add(value);", "{map}.put({key}, value);"] * 3,
    "{context}.set.add(value);",
    "{list}.add(new Item(value));",
    "if (value != null) {list}.add(7);",
    "{map}.putIfAbsent({key}, value);",
)
QUESTIONS = (
    "same({place}, {map}.get({key}));",
    "same({place}, {map}.containsKey({key}));",
    "same({place}, {map}.put({key}, value));",
    "same({place}, {list}.size());",
    "same({place}, {list}.contains(1));",
    "same({place}, {context}.set.add(value));",
    "same({place}, {context}.set.size());",
    '{map}.put({key}, {map}.get("a"));',
    "{list}.add({map}.get({key}));",
)
READS = tuple(
    f"same({{place}}, {state});" for state in ("{list}", "{map}", "{context}.set", "{context}.field", "other")
)
OTHERS = (
    *READS,
    "{list}.clear();",
    "{map}.remove({key});",
    "map = new HashMap<>(map);",
    "other = {list};",
    "{context}.field = value;",
    "{context}.field = {list};",
    "{list}.add({context}.field = new Item(value));",
    "if ({context}.field instanceof Item item) item.uses++;",
    "for (Object each : {list}) if (each instanceof Item item) item.uses++;",
)


def random_class(name, dice):
    def statement(kinds, number, line):
        # Classes change over from one field to the other at different times, some back and forth.
        context = dice.choice(contexts[number >= change])
        return dice.choice(kinds).format(
            context=context,
            list=dice.choice([f"{context}.list", f"{context}.list", "list()", "LIST"]),
            map=dice.choice([f"{context}.map", "map"]),
            key=f'"{dice.choice("abcd")}"',
            place=f'"{name} {number} {line}"',
        )

    change, contexts = dice.randint(1, 4), (["ONE"], dice.choice([["ONE"], ["SAME"], ["ONE", "SAME"]]))
    tests = []
    for number in range(dice.randint(5, 12)):
        calls = number == 0 or dice.random() < 0.2
        value = f'count("sharing.{name}.test{number:02}")' if calls else dice.choice([0, 1, 2, 5])
        kinds = [WRITES] * calls + dice.choices([WRITES, QUESTIONS, OTHERS], [5, 2, 2], k=dice.randint(1, 2))
        tests.append(
            [f"Object value = {value};", *(statement(each, number, i) for i, each in enumerate(kinds))]
        )
    tests.append([statement(READS, len(tests), line) for line in range(dice.randint(0, 4))])
    return Template((FOLDER / "Class.java.jinja").read_text()).render(
        name=name,
        tests=tests,
        final=dice.choice(["final", ""]),
        list=dice.choice(LISTS),
        map=dice.choice(MAPS),
    )


def test_a_fault_is_caught_exactly_when_its_class_would_fail(tmp_path):
    dice, sources = random.Random(1), tmp_path / "sources"
    sources.mkdir()
    for number in range(CLASSES):
        (sources / f"Random{number}.java").write_text(random_class(f"Random{number}", dice))
    classes, *libraries = classpath = compile_fixtures(tmp_path, [FOLDER, sources])

    played = play(tmp_path, classpath)

    verdicts = {
        trial.recording.name: outcome.verdict
        for trial in played.run.trials
        for outcome in trial.outcomes
        if (outcome.planned.fault.field, outcome.planned.fault.type) == ("count", "null_field")
    }
    runner = [
        "java",
        "-cp",
        os.pathsep.join(libraries),
        FOLDER.with_name("WholeClasses.java"),
        classes,
        *verdicts,
    ]
    failing = jvm.checked(runner).split()
    assert (played.jvm.exit_code, CLASSES / 2 < len(failing) < len(verdicts) - CLASSES / 2) == (0, True)
    assert verdicts == {name: Verdict.CAUGHT if name in failing else Verdict.ESCAPED for name in verdicts}
