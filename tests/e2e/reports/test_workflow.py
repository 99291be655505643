import re
import shutil

import pytest

from tests.support.data import ROOT, TOOLS
from tests.support.jvm import checked


@pytest.fixture
def actionlint():
    prefix = TOOLS / "actionlint"
    if found := shutil.which("actionlint") or shutil.which("actionlint", path=prefix / "bin"):
        return found
    if not shutil.which("micromamba"):
        pytest.skip("neither actionlint nor micromamba is on PATH")
    checked(
        ["micromamba", "create", "-y", "-q", "-p", prefix, "-c", "conda-forge", "--no-deps", "actionlint"]
    )
    return prefix / "bin" / "actionlint"


def test_the_documented_workflow_passes_actionlint(actionlint):
    page = (ROOT / "docs" / "ci.md").read_text(encoding="utf-8")
    (workflow,) = re.findall(r"```yaml\n(# \.github/workflows/.*?)```", page, re.DOTALL)
    assert checked([actionlint, "-"], input=workflow) == ""
