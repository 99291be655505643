import errno

import pytest

from antigen_daemon.errors import AntigenError
from antigen_daemon.system.files import write_atomic


def test_a_full_disk_leaves_the_old_file_whole(tmp_path):
    report = tmp_path / "report.json"
    write_atomic(report, "old")

    def run_out_of_space():
        yield b"half"
        raise OSError(errno.ENOSPC, "No space left on device")

    with pytest.raises(AntigenError, match=r"report\.json: No space left on device"):
        write_atomic(report, run_out_of_space())

    assert {file.name: file.read_text() for file in tmp_path.iterdir()} == {"report.json": "old"}
