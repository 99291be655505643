"""Where things are: the checkout, the tools that tests install, and test data from outside the project."""

import os
from pathlib import Path

import pytest

from scripts import gradles

ROOT = Path(__file__).resolve().parents[2]
FIXTURES = ROOT / "tests" / "fixtures"
TOOLS = gradles.TOOLS

# Third-party specs and invariants keep their own licences, so they are not in this repository.
SHARED = Path(os.environ.get("ANTIGEN_TEST_DATA") or ROOT.parent / "shared")
CORPUS = SHARED / "openapi-corpus"
TRADING_REFERENCE = SHARED / "trading-reference"

needs_shared = pytest.mark.skipif(not CORPUS.is_dir(), reason="no outside test data: set ANTIGEN_TEST_DATA")
