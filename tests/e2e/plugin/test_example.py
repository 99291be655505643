import os
import re

from tests.support import jvm, trading
from tests.support.data import ROOT
from tests.support.gradle import gradle, junit_results, publish, read_result


def test_the_demo_generates_a_suite_that_beats_the_uneven_one(mark):
    publish()  # or another worker might, in the same build folder and at the same time as the demo
    status = jvm.checked(["git", "status", "--porcelain"], cwd=ROOT)

    output = jvm.checked([ROOT / "scripts" / "demo"], env=os.environ | mark.env)

    rates = dict(re.findall(r"^(uneven|generated) .* ([\d.]+)%", output, re.MULTILINE))
    assert float(rates["generated"]) > float(rates["uneven"]) > 0
    assert jvm.checked(["git", "status", "--porcelain"], cwd=ROOT) == status
    assert mark.survivors(gradle_may_stay=False) == []


def test_the_example_s_api_and_test_results_see_no_difference(tmp_path):
    project = trading.copy_project(tmp_path)
    seen = []
    for flag in "false", "true":
        with trading.start_server(tmp_path) as server:
            build = gradle(project, "test", f"-DrunWithAntigen={flag}", env=server.env)
            assert build.returncode == 0, build.stdout
            seen.append((server.requests(), junit_results(project)))

    assert seen[0] == seen[1]
    assert {test["status"] for test in read_result(project)["tests"]} == {"scored", "skipped"}
