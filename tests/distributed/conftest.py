import csv
import random
from types import SimpleNamespace

import pytest

from samesay.cli import main

WHO = "The cat|My neighbour|A teacher|Our driver|The old man|Her sister|고양이가|선생님이|이웃이".split("|")
DID = "opened|painted|sold|did not find|carried|cleaned|열었다|샀다".split("|")
WHAT = "the red door|a small boat|the window|some bread|the gate|a heavy box|창문을|빵을".split("|")
WHEN = "today|slowly|at noon|again|in the rain|천천히|".split("|")


@pytest.fixture(scope="session")
def sentences():
    """Seeded sentences, among which some are copies, some are alike and some have a number of their own."""

    def make(count, seed=0):
        dice = random.Random(seed)
        texts = [" ".join(map(dice.choice, (WHO, DID, WHAT, WHEN))).strip() for _ in range(count)]
        return [f"{text} {at} times" if at % 3 else text for at, text in enumerate(texts)]

    return make


@pytest.fixture(scope="session")
def write_csv():
    def write(path, rows, encoding="utf-8", separator=","):
        path.parent.mkdir(exist_ok=True)
        with path.open("w", encoding=encoding, newline="") as file:
            csv.writer(file, delimiter=separator).writerows(rows)
        return path

    return write


@pytest.fixture
def alone(capsys, monkeypatch, tmp_path):
    """Run a command in this process, in the test's folder."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        status = main([str(argument) for argument in arguments])
        out, err = capsys.readouterr()
        return SimpleNamespace(status=status, out=out, err=err)

    return run
