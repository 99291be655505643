import shutil
import signal

import pytest
from filelock import FileLock
from hypothesis import HealthCheck, settings
from hypothesis.internal.conjecture import providers

from tests.support import trading
from tests.support.data import TOOLS

# A shell starts a background job with SIGINT ignored, which the builds that tests interrupt would inherit.
signal.signal(signal.SIGINT, signal.default_int_handler)

untimed = settings(deadline=None, suppress_health_check=[HealthCheck.too_slow])
settings.register_profile("seeded", untimed, derandomize=True, database=None, max_examples=200)
settings.register_profile("long", settings.get_profile("seeded"), derandomize=False, max_examples=10_000)
settings.load_profile("seeded")


def pytest_configure(config):
    # Hypothesis also draws the constants of whichever of our modules happen to be imported, so seeded
    # examples would turn on what a worker has run before.
    if not config.getoption("hypothesis_profile"):
        pytest.MonkeyPatch().setattr(providers, "is_local_module_file", lambda _: False)


@pytest.fixture
def maven():
    """One Maven at a time: two that download the same file into the local repository can both fail."""
    if not shutil.which("mvn"):
        pytest.skip("Maven is not on PATH")
    TOOLS.mkdir(parents=True, exist_ok=True)
    with FileLock(TOOLS / "maven.lock"):
        yield


@pytest.fixture(scope="module")
def trading_server(tmp_path_factory):
    """The example's API, fresh for each test file."""
    with trading.start_server(tmp_path_factory.mktemp("trading-server")) as server:
        yield server
