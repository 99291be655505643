"""A real run whose secrets all occur in its own test source."""

import shutil

from antigen_daemon.cli.main import main
from antigen_daemon.load.project import load_project
from antigen_daemon.report.publish import publish
from tests.support import jvm
from tests.support.data import FIXTURES
from tests.support.replays import QUICK
from tests.support.reporting import read_outputs

SECRETS = (
    *("mira.holt", "4012888888881881", "378282246310005", "GB82WEST", "219-09-9999", "1979-11-23"),
    *("firstPetBiscuit", "Lp4Xq7Vt2Kd9", "marzipan", "dvcQzKwXjRvTmLp", "Rm8Zc3Yh6Wb1", "opensesame"),
    "ulkWqZxKvJpRtBn",
)


def test_secrets_in_test_source_reach_no_output(tmp_path):
    root = shutil.copytree(FIXTURES / "secrets", tmp_path / "project")
    simulated = jvm.simulate(root, jvm.compile_java([root], tmp_path, jvm.USUAL), jvm_args=QUICK)
    events = []
    result = publish(simulated.run, load_project(root), events.append).result
    assert main(["baseline", "--project", str(root)]) == 0

    output = read_outputs(root) + "\n".join(event.text() for event in events)
    assert [secret for secret in SECRETS if secret in output] == []
    assert {fault.operation for fault in result.faults} == {"GET /roster", "GET /unlock/<string>"}
    evidence = next(f.evidence for f in result.faults if (f.field, f.type) == ("tier", "null_field"))
    assert evidence.before == "GOLD"
    assert '{"tier":null,"contact":"<string, 21 characters>"' in evidence.messages[evidence.test]
