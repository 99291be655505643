import os
import re

from tests.support.jvm import checked, compile_java, launcher_command
from tests.support.trading import EXAMPLE


def test_the_uneven_suite_passes(trading_server, tmp_path):
    classpath = compile_java([EXAMPLE / "src" / "test" / "java" / "trading"], tmp_path)

    output = checked(launcher_command(classpath), env={**os.environ, **trading_server.env})

    counts = {what: int(count) for count, what in re.findall(r"(\d+) tests (\w+)", output)}
    assert (counts["successful"], counts["skipped"], counts["failed"]) == (22, 3, 0)
