import io

import pytest

from samesay.files.reading import read_table


@pytest.fixture(scope="session")
def read():
    """Read text or bytes as a file of the given name."""

    def read(content, name="table.csv", **options):
        content = content.encode() if isinstance(content, str) else content
        return read_table(io.BytesIO(content), name=name, **options)

    return read
