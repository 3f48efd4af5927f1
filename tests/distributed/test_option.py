"""`--ray`, as far as it goes before Ray starts."""

import io
import socket
from importlib.util import find_spec
from types import SimpleNamespace

import pytest

from samesay.cli.distributing import attach_address
from samesay.distributed.sizing import plan_workers
from samesay.errors import ModelError, SamesayError

needs_ray = pytest.mark.skipif(not find_spec("ray"), reason="needs the ray extra")


@pytest.fixture(autouse=True)
def _pairs(tmp_path):
    (tmp_path / "pairs.csv").write_text("text1,text2\na cat,a dog\n")


@pytest.mark.parametrize(
    "following", ["", "--json", "-", "posts", "typo.csv", "in/posts", "part-*", r"C:\posts", "a:b.csv"]
)
def test_a_bare_option_swallows_nothing(following, alone, tmp_path):
    (tmp_path / "posts").mkdir()
    (tmp_path / "a:b.csv").touch()
    assert attach_address(["--ray", *following.split()]) == ["--ray=local", *following.split()]


@pytest.mark.parametrize(
    "line",
    [
        "--ray auto a.csv",
        "--ray head.example:6379",
        "a.csv --ray [::1]:6379",
        "--ray ray://head:10001",
        "--ray head",
        "--ray=auto a.csv",
        "-- --ray",
    ],
)
def test_an_address_is_left_alone(line, alone):
    assert attach_address(line.split()) == line.split()


@needs_ray
@pytest.mark.parametrize(
    ("address", "message"),
    [
        ("head", "auto or HOST:PORT"),
        ("127.0.0.1", "auto or HOST:PORT"),
        ("127.0.0.1:99999", "auto or HOST:PORT"),
        ("", "auto or HOST:PORT"),
        ("ray://127.0.0.1:10001", "Ray Data cannot run through"),
    ],
)
def test_a_wrong_address_is_refused(address, message, alone):
    done = alone("score", "--pairs", "pairs.csv", f"--ray={address}")
    assert (done.status, done.out) == (1, "")
    assert message in done.err


@needs_ray
def test_a_dead_address_is_refused(alone):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{deaf.getsockname()[1]}"
        done = alone("dedupe", "--ray", address, "pairs.csv")
    assert done.status == 1
    assert done.err.startswith(f"Error: No Ray answers at {address}")


@pytest.mark.parametrize("command", ["score --ray --pairs", "index --out saved --ray", "dedupe --ray"])
def test_the_missing_extra_is_named(command, alone, monkeypatch):
    monkeypatch.setattr("samesay.errors.find_spec", lambda module: None)
    done = alone(*command.split(), "pairs.csv")
    assert done.status == 1
    assert 'pip install ".[ray]"' in done.err


def test_what_ray_cannot_take(alone, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(b"a cat\ta dog\n")))
    assert "go with --pairs FILE" in alone("score", "a cat", "a dog", "--ray").err
    assert "Save it to a file" in alone("score", "--pairs", "-", "--ray").err


@pytest.mark.parametrize(
    ("nodes", "threads", "gpu", "expected"),
    [
        ([(0, 0), (16, 0), (3, 1)], None, False, (19, 1)),
        ([(3, 0), (3, 0)], 2, False, (2, 2)),
        ([(4, 0), (32, 4), (12, 2)], None, True, (6, 6)),
        ([(8, 4)], 4, True, (2, 4)),
    ],
)
def test_workers_are_counted_node_by_node(nodes, threads, gpu, expected):
    assert plan_workers(nodes, threads, gpu) == expected


def test_a_cluster_without_room_is_refused():
    with pytest.raises(SamesayError, match="1 CPU and a GPU"):
        plan_workers([(8, 0)], None, True)


@needs_ray
def test_a_worker_refuses_another_model_of_the_same_name():
    from samesay.distributed.worker import ModelLoader

    with pytest.raises(ModelError, match="has another 'mine'"):
        ModelLoader(lambda: SimpleNamespace(identity="old"), "mine", "new").load()
