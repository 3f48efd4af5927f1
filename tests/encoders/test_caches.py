"""The graph cache."""

import os
import subprocess
import sys

import pytest

import samesay

SCORE = "import samesay, sys; print(samesay.load(sys.argv[1]).score('the dog runs', 'a cat sleeps'))"


def start(model, **environment):
    command = [sys.executable, "-c", SCORE, str(model)]
    return subprocess.Popen(
        command, env=os.environ | environment, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
    )


def test_two_processes_build_at_once(toy_folder, tmp_path):
    folder = toy_folder()
    expected = samesay.load(folder).score("the dog runs", "a cat sleeps")
    builders = [start(folder, SAMESAY_CACHE=str(tmp_path)) for _ in range(2)]
    assert [float(builder.communicate()[0]) for builder in builders] == [expected] * 2
    assert not list(tmp_path.glob("graphs/.*"))


@pytest.mark.parametrize(
    "damage",
    [
        lambda whole: b"",
        lambda whole: whole[:5000],
        lambda whole: whole[:-9000] + bytes(1000) + whole[-8000:],
    ],
)
def test_a_damaged_graph_is_built_again(toy_folder, tmp_path, monkeypatch, damage):
    monkeypatch.setenv("SAMESAY_CACHE", str(tmp_path))
    folder = toy_folder()
    expected = samesay.load(folder).score("a dog", "a cat")
    graph = max(tmp_path.glob("graphs/*"), key=lambda path: path.stat().st_size)
    whole = graph.read_bytes()
    graph.write_bytes(damage(whole))
    assert samesay.load(folder).score("a dog", "a cat") == expected
    assert graph.read_bytes() == whole


def test_a_cache_that_cannot_be_written_is_not_needed(toy_folder, tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("SAMESAY_CACHE", str(tmp_path / "file"))
    assert 0 < samesay.load(toy_folder()).score("a dog", "a cat") < 1
