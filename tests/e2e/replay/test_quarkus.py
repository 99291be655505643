"""A Quarkus application in the test JVM, which restarts for each test profile."""

import shutil

import pytest

from tests.support.replays import FIXTURES, run_maven, summaries


@pytest.mark.usefixtures("maven")
# Since 3.22, JUnit gets test classes from the application's class loader.
@pytest.mark.parametrize("version", ["3.15.3", "3.27.0"])
def test_every_profile_s_tests_are_scored(tmp_path, version):
    shutil.copytree(FIXTURES / "quarkus", tmp_path, dirs_exist_ok=True)

    played = run_maven(tmp_path, f"-Dquarkus.version={version}")

    assert played.jvm.exit_code == 0, played.jvm.stdout
    assert "Tests run: 5, Failures: 0, Errors: 0, Skipped: 0" in played.jvm.stdout
    assert (played.run.notices, played.run.lost) == ((), ())
    assert summaries(played) == {
        "PaintTest.asksABean": "colour",
        "PaintTest.weak": "",
        "PaintTest.parameterized[1]": "litres",
        "PaintTest$Inner.nested": "litres",
        "ProfileTest.hasItsOwnApplication": "colour",
    }, [trial.reason for trial in played.run.trials]
    assert played.unrecorded() == {"GET /ping": 2}
    assert played.jvm.stdout.count(" started in ") == played.jvm.stdout.count(" stopped in ") == 2
