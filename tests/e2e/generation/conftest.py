import pytest

from tests.support.notes import notes_project


@pytest.fixture
def project(tmp_path):
    with notes_project(tmp_path) as made:
        yield made
