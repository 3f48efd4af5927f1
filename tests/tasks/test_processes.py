import multiprocessing
import subprocess
import sys

import pytest

import samesay
from samesay.tasks import deduping
from samesay.tasks.processes import map_processes


def test_a_script_with_no_main_guard_runs_once_and_its_helpers_end(tmp_path):
    (script := tmp_path / "script.py").write_text(
        "import os\n"
        "from samesay.tasks.processes import map_processes\n"
        "helpers = set(map_processes(os.readlink, ['/proc/self'] * 9, 2))\n"
        "print(str(os.getpid()) in helpers, any(os.path.exists(f'/proc/{pid}') for pid in helpers))\n"
    )
    if sys.platform != "linux":
        pytest.skip("needs /proc")
    done = subprocess.run([sys.executable, script], capture_output=True, text=True, check=True)
    assert (done.stdout, done.stderr) == ("False False\n", "")


def test_an_error_reaches_the_caller():
    with pytest.raises(ValueError, match="'x'"):
        list(map_processes(int, ["1", "x", "3"], 2))


def test_the_worker_of_a_pool_does_the_work_itself():
    program = "list(__import__('samesay.tasks.processes').tasks.processes.map_processes(abs, [-1, -2], 2))"
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        assert pool.apply(eval, [program]) == [1, 2]


def test_dedupe_removes_the_same_rows_when_other_processes_read(bags, monkeypatch):
    texts = [f"gate {at % 1500} is open now" + "!" * (at // 1500) for at in range(2400)]
    alone = samesay.dedupe(texts, bags, threshold=0.6)
    monkeypatch.setattr(deduping, "_WORTH_A_PROCESS", 1000)
    monkeypatch.setattr(bags, "threads", 2)
    assert alone.removed
    assert samesay.dedupe(texts, bags, threshold=0.6) == alone
