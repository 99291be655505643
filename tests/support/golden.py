"""Expected output kept in files. `ANTIGEN_UPDATE_GOLDEN=1 pytest tests/unit` rewrites them."""

import os


def assert_golden(path, actual):
    if os.environ.get("ANTIGEN_UPDATE_GOLDEN"):
        path.write_text(actual, encoding="utf-8", newline="\n")
    assert actual == path.read_text(encoding="utf-8"), f"{path.name} differs: see tests/support/golden.py"
