"""A run that cannot start still takes away the reports of the one before."""

import pytest

import antigen_daemon
from antigen_daemon.errors import AntigenError

REPORTS = ["antigen_report.html", "antigen_result.json", "fault_simulation_report.json"]


@pytest.mark.parametrize(
    ("settings", "options", "folder"),
    [
        ("reports: {dir: out}\nspec: gone.yaml", {}, "out"),
        ("reports: {dir: out}\nmaxRetrys: 3", {}, "out"),
        ("reports: {dir: out, bodies: perhaps}", {}, "out"),
        ("model: [a\nreports:\n  # for CI\n\n  dir: out\nspec: {", {}, "out"),
        ("\ufeffreports:\r\n\r\n  dir: out\r\nspec: {", {}, "out"),
        ("reports: {dir: out}\nspec: {", {"settings": {"reports": {"dir": "other"}}}, "other"),
        ("reports: {dir: out}", {"shard": "5/4"}, "out"),
        ("reports: {dir: out}", {}, "out"),
        ("spec: {", {}, "."),
        ("reports: [", {}, "."),
        ("- a list", {}, "."),
    ],
)
def test_they_go_from_where_the_new_ones_would_be(tmp_path, settings, options, folder):
    (tmp_path / "antigen.yml").write_bytes(settings.encode())
    folders = ".", "out", "other"
    for each in folders:
        (tmp_path / each).mkdir(exist_ok=True)
        for name in REPORTS:
            (tmp_path / each / name).write_text("old")

    with pytest.raises(AntigenError):
        antigen_daemon.simulate(["no-such-program"], tmp_path, **options)

    left = {each: sum((tmp_path / each / name).exists() for name in REPORTS) for each in folders}
    assert left == dict.fromkeys(folders, len(REPORTS)) | {folder: 0}
