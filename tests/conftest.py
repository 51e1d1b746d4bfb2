import pytest
from hypothesis import HealthCheck, settings

from tests.support.cups import Cup
from tests.support.sample import _sample_folder, sample  # noqa: F401

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture
def cup(tmp_path):
    with Cup(tmp_path) as cup:
        yield cup
