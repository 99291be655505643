import shutil

import pytest

from tests.support.cities import cities_api
from tests.support.data import FIXTURES
from tests.support.processes import Mark


@pytest.fixture
def api():
    with cities_api() as server:
        yield server


@pytest.fixture
def mark():
    return Mark()


@pytest.fixture
def project(tmp_path):
    return shutil.copytree(FIXTURES / "plugin" / "single", tmp_path / "meu projeto São")
