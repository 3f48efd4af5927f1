from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

import samesay

settings.register_profile(
    "samesay",
    derandomize=True,
    deadline=None,
    max_examples=50,
    database=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("samesay")


@pytest.fixture(scope="session")
def data():
    """The public data sets, which lie beside the checkout."""
    folder = Path(__file__).parents[2] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("needs the data sets in ../shared/data")
    return folder


@pytest.fixture(scope="session")
def fast():
    return samesay.load("fast")
