"""Runs RestAssured assertions, as Antigen writes them, on given responses in a real JVM."""

import base64
import os
from dataclasses import dataclass

from antigen_daemon.java.literals import string_literal
from tests.support.data import FIXTURES
from tests.support.jvm import checked, compile_java

_PER_METHOD = 100


@dataclass(frozen=True)
class Trial:
    code: str
    body: bytes
    status: int = 200
    content_type: str = "application/json"


def endings(trials, folder, library):
    """For each trial: "passed", "failed ..." by an assertion, or "threw ..."."""
    distinct = list(dict.fromkeys(trials))
    lines = [
        f"Trial.run({n}, then -> then{each.code}, {each.status}, {string_literal(each.content_type)}, "
        f'"{base64.b64encode(each.body).decode()}");'
        for n, each in enumerate(distinct)
    ]
    parts = ["\n".join(lines[at : at + _PER_METHOD]) for at in range(0, len(lines), _PER_METHOD)]
    calls = "".join(f"part{n}();" for n in range(len(parts)))
    source = folder / "Main.java"
    source.write_text(
        "package suggestions;\nimport static org.hamcrest.Matchers.*;\npublic class Main {\n"
        + "".join(f"static void part{n}() {{\n{part}\n}}\n" for n, part in enumerate(parts))
        + f"public static void main(String[] args) {{ {calls} }}\n}}"
    )
    classpath = compile_java([source, FIXTURES / "suggestions"], folder, (library,))
    quick = ["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"]
    output = checked(["java", *quick, "-cp", os.pathsep.join(classpath), "suggestions.Main"])
    numbered = dict(line.split(" ", 1) for line in output.splitlines())
    return {each: numbered[str(n)] for n, each in enumerate(distinct)}
