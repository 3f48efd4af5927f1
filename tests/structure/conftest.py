import pytest

import samesay


@pytest.fixture(scope="session")
def structure():
    return samesay.load("structure")
