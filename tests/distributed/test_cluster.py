"""The commands on a real cluster of two nodes, and on a local Ray. Nothing here leaves loopback."""

import ipaddress
import json
import os
import re
import secrets
import shlex
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path

import polars as pl
import pytest

from samesay.distributed.connection import SETTINGS
from samesay.structure import SHIPPED

if not find_spec("ray") or sys.platform != "linux":
    pytest.skip("needs Linux and the ray extra", allow_module_level=True)
psutil = pytest.importorskip("psutil")

ROOT = Path(__file__).parents[2]
PATIENCE = 900
STRUCTURE = ("--model", "structure")


@pytest.fixture(scope="module")
def environment():
    # A short path, because Ray puts sockets in it.
    with tempfile.TemporaryDirectory(prefix="ray", dir="/tmp", ignore_cleanup_errors=True) as folder:
        yield os.environ | {
            "RAY_TMPDIR": folder,
            # Each of some forty processes would compile Ray anew, where the installer has not.
            "PYTHONPYCACHEPREFIX": os.environ.get("PYTHONPYCACHEPREFIX", folder),
            "PYTHONDONTWRITEBYTECODE": "",
            # On a busy machine, workers must get their turn and a slow node must not be taken for dead.
            "RAY_worker_niceness": "0",
            "RAY_health_check_failure_threshold": "1000",
            "RAY_py_gcs_connect_timeout_s": str(PATIENCE),
            "RAY_gcs_server_request_timeout_seconds": str(PATIENCE),
        }


@pytest.fixture(scope="module")
def cluster(environment):
    """Runs a command in which ADDRESS stands for the cluster's, after the Python code `first`."""
    environment = environment | {"RAY_AUTH_TOKEN": secrets.token_hex(32)}
    with subprocess.Popen(
        [sys.executable, "-P", Path(__file__).with_name("two_nodes.py")],
        env=environment | SETTINGS,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
    ) as nodes:
        address = next(line.split()[1] for line in nodes.stdout if line.startswith("address"))
        assert address.startswith("127.0.0.1:")

        def run(*arguments, first=""):
            program = f"{first}\nimport sys, samesay.cli\nsys.exit(samesay.cli.main())"
            arguments = [str(argument).replace("ADDRESS", address) for argument in arguments]
            return subprocess.run(
                [sys.executable, "-c", program, *arguments],
                env=environment,
                capture_output=True,
                encoding="utf-8",
                timeout=PATIENCE,
            )

        yield run


KILL_A_WORKER = """
import os, pathlib, time
from samesay.cli.commands import score

def watched(measure, chunk, columns, log=pathlib.Path("log").absolute()):
    import ray
    from samesay.cli.commands.score import _with_scores

    def record(event):
        with log.open("a") as file:
            print(event, chunk.numbers[0], os.getpid(), ray.get_runtime_context().get_node_id(), file=file)

    record("began")
    while len({line.split()[-1] for line in log.read_text().splitlines()}) < 2:
        time.sleep(0.05)
    scored = _with_scores(measure, chunk, columns)
    if 200 in chunk.numbers and "killed" not in log.read_text():
        record("killed")
        os.kill(os.getpid(), 9)
    record("finished")
    return scored

score._with_scores = watched
"""


def test_a_worker_killed_in_mid_run_loses_and_repeats_no_row(cluster, alone, sentences, write_csv, tmp_path):
    rows = zip((f"{at:04}" for at in range(400)), sentences(400), sentences(400, 1), strict=True)
    write_csv(tmp_path / "pairs.csv", [("id", "sentence1", "sentence2"), *rows])
    expected = alone("score", "--pairs", "pairs.csv")
    done = cluster("score", "--ray", "ADDRESS", "--pairs", "pairs.csv", first=KILL_A_WORKER)
    assert done.returncode == 0, done.stderr
    assert all(line.startswith("Ray: ") for line in done.stderr.splitlines())
    assert done.stdout == expected.out
    assert [line[:4] for line in done.stdout.splitlines()[1:]] == [f"{at:04}" for at in range(400)]

    log = [line.split() for line in (tmp_path / "log").read_text().splitlines()]
    (moment,) = (at for at, (event, *_) in enumerate(log) if event == "killed")
    _, piece, victim, _ = log[moment]
    before, after = (
        {row: pid for event, row, pid, _ in some if event == "finished"}
        for some in (log[:moment], log[moment:])
    )
    assert before
    assert piece not in before
    assert after[piece] != victim
    assert len({node for *_, node in log}) == 2


def test_shards_are_scored_into_shards(cluster, alone, sentences, write_csv, tmp_path):
    frame = pl.DataFrame(
        {"code": [f"{at:03}" for at in range(300)], "text1": sentences(300), "text2": sentences(300, 1)}
    ).with_columns(
        small=pl.int_range(300, dtype=pl.Int16),
        price=pl.lit("1.50").cast(pl.Decimal(8, 2)),
        tags=pl.concat_list("code", "code"),
    )
    (tmp_path / "in").mkdir()
    for number, part in enumerate([frame[:1], frame[1:1], frame[1:]], 9):
        part.write_parquet(tmp_path / "in" / f"part-{number}.parquet")
    frame.write_parquet(tmp_path / "whole.parquet")
    alone("score", "--pairs", "whole.parquet", "--out", "expected.parquet", *STRUCTURE)

    done = cluster("score", "--pairs", "in", "--out", "scored", "--ray=ADDRESS", "--json", *STRUCTURE)
    assert json.loads(done.stdout) == {"pairs": 300, "out": "scored"}
    assert done.stderr == "Wrote scored.\nScored 300 pairs of 'text1' and 'text2'.\n"
    scored = pl.read_parquet(sorted((tmp_path / "scored").iterdir()))
    assert scored.equals(pl.read_parquet(tmp_path / "expected.parquet"))
    assert scored.drop("score").schema == frame.schema


@pytest.fixture
def posts(sentences, write_csv, tmp_path):
    """One file, and the same rows as shards that were saved in different ways."""
    header, rows = ("id", "text"), [(f"{at:05}", text) for at, text in enumerate(sentences(2100))]
    write_csv(tmp_path / "whole.csv", [header, *rows])
    write_csv(tmp_path / "posts" / "a.csv", [header, *rows[:900]], "cp949")
    write_csv(tmp_path / "posts" / "b.csv", [header, *rows[900:]], "utf-8-sig", ";")


def test_the_index_is_the_same(cluster, alone, posts, tmp_path):
    def saved(name):
        details = json.loads((tmp_path / name / "samesay.json").read_bytes())["details"]
        return details, {path.name: path.read_bytes() for path in (tmp_path / name).glob("content-*/*")}

    alone("index", "whole.csv", "--out", "expected", *STRUCTURE)
    done = cluster("index", "--ray", "auto", "posts/*.csv", "--out", "found", *STRUCTURE)
    assert (done.returncode, done.stdout) == (0, ""), done.stderr
    assert len(saved("found")[1]) == 2
    assert saved("found") == saved("expected")


def test_the_same_rows_are_kept_and_removed(cluster, alone, posts, tmp_path):
    options = ("--json", *STRUCTURE, "--threshold", "0.8", "--no-guard")
    expected = json.loads(alone("dedupe", "whole.csv", "--out", "expected.csv", *options).out)
    done = cluster("dedupe", "posts", "--out", "found.csv", *options, "--ray", "ADDRESS")
    assert done.returncode == 0, done.stderr
    assert {removed["score"] < 1 for removed in expected["removed"]} == {True, False}
    assert json.loads(done.stdout) == expected | {"out": "found.csv", "report": "found.report.csv"}
    assert (tmp_path / "found.csv").read_bytes() == (tmp_path / "expected.csv").read_bytes()


HIDE_THE_MODEL = """
import os
from samesay.cli.distributing import Cluster

workers = Cluster.workers
Cluster.workers = lambda *arguments: os.rename("mine", "elsewhere") or workers(*arguments)
"""


def test_a_model_that_workers_cannot_see_is_named(cluster, alone, tmp_path):
    shutil.copytree(SHIPPED, tmp_path / "mine")
    (tmp_path / "pairs.csv").write_text("text1,text2\na cat,a dog\n")
    (tmp_path / "out.csv").write_text("an earlier result")
    command = "score --pairs pairs.csv --out out.csv --model mine --ray ADDRESS"
    done = cluster(*command.split(), first=HIDE_THE_MODEL)
    assert (done.returncode, done.stdout) == (1, "")
    assert re.fullmatch(r"Error: A worker on \S+ cannot load '\S+/mine'\..* the same path\.\n", done.stderr)
    assert {path.name for path in tmp_path.iterdir()} == {"elsewhere", "out.csv", "pairs.csv"}
    assert (tmp_path / "out.csv").read_text() == "an earlier result"


PRETEND_TO_HAVE_A_GPU = """
import dataclasses, pathlib
from samesay.cli import distributing

def load(options, threads, log=pathlib.Path("log").absolute()):
    import ray

    with log.open("a") as file:
        print(options.model, options.method, options.device, len(ray.get_gpu_ids()), file=file)
    return dataclasses.replace(options, device="cpu").load()

distributing._load = load
"""


def test_only_workers_ask_for_a_gpu_and_they_load_an_indexs_own_model(cluster, alone, tmp_path):
    (tmp_path / "old.txt").write_text("Where is my parcel?\n")
    (tmp_path / "new.txt").write_text("The gate is open.\nA cat sat on the mat.\n")
    alone("index", "old.txt", "--out", "saved", "--method", "greedy", *STRUCTURE)
    command = "index new.txt --out saved --add --device cuda --ray ADDRESS --json"
    done = cluster(*command.split(), first=PRETEND_TO_HAVE_A_GPU)
    assert json.loads(done.stdout)["texts"] == 3
    assert (tmp_path / "log").read_text() == "structure greedy cuda 1\n"


class LocalRun:
    """A command, and all that its local Ray starts."""

    def __init__(self, arguments, environment):
        self.process = subprocess.Popen(
            [sys.executable, "-m", "samesay", *arguments],
            # RAY_ADDRESS must not turn a bare --ray elsewhere. One worker is enough here.
            env=environment | {"RAY_ADDRESS": "nonsense", "SAMESAY_THREADS": "1"},
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            encoding="utf-8",
            start_new_session=True,
        )
        self.family, self.titles, self.addresses = set(), set(), set()

    def watch(self, until=lambda: False):
        deadline = time.monotonic() + PATIENCE
        while self.process.poll() is None and not until():
            assert time.monotonic() < deadline
            with suppress(psutil.Error):
                self.family.update(psutil.Process(self.process.pid).children(recursive=True))
            for process in self.family:
                with suppress(psutil.Error):
                    self.titles.add(" ".join(process.cmdline()))
                    for link in process.net_connections():
                        self.addresses.update(end.ip for end in (link.laddr, link.raddr) if end)
            time.sleep(0.3)

    def survivors(self):
        def alive(process):
            with suppress(psutil.Error):
                return process.is_running() and process.status() != psutil.STATUS_ZOMBIE

        deadline = time.monotonic() + 20
        while (left := list(filter(alive, self.family))) and time.monotonic() < deadline:
            time.sleep(0.1)
        return left


def test_the_manuals_example_runs_on_loopback_and_leaves_nothing(environment, alone, tmp_path):
    page = (ROOT / "docs" / "ray.md").read_text(encoding="utf-8")
    arguments = shlex.split(re.search(r"^samesay (score .*)$", page, re.MULTILINE)[1], comments=True)
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    run = LocalRun(arguments, environment)
    run.watch()
    out, err = run.process.communicate()
    assert (run.process.returncode, out, err.count("\n")) == (0, "", 2), err
    alone("score", "--pairs", "examples/pairs.csv", "--out", "expected.csv")
    assert (tmp_path / "scored.csv").read_bytes() == (tmp_path / "expected.csv").read_bytes()

    assert run.addresses
    assert all(ipaddress.ip_address(ip.removeprefix("::ffff:")).is_loopback for ip in run.addresses)
    assert not [title for title in run.titles if "dashboard/dashboard.py" in title]
    assert run.survivors() == []


def test_ctrl_c_ends_a_local_ray(environment, alone, sentences, write_csv, tmp_path):
    write_csv(
        tmp_path / "pairs.csv",
        [("text1", "text2"), *zip(sentences(50_000), sentences(50_000, 1), strict=True)],
    )
    run = LocalRun(["score", "--pairs", "pairs.csv", "--ray", "--out", "scored"], environment)
    run.watch(until=lambda: any("ModelWorker" in title and "submit" in title for title in run.titles))
    os.killpg(run.process.pid, signal.SIGINT)
    out, err = run.process.communicate(timeout=PATIENCE)
    assert (run.process.returncode, out, err.strip()) == (130, "", "Interrupted.")
    assert run.survivors() == []
    assert [path.name for path in tmp_path.iterdir()] == ["pairs.csv"]
