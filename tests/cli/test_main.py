import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from samesay import __version__
from samesay.errors import ModelError

WITH_TOY = f"""
import runpy, sys, samesay.cli, samesay.models
toy = runpy.run_path({str(Path(__file__).with_name("conftest.py"))!r})["SharedWords"]()
samesay.models.load = lambda *name, **options: toy
sys.exit(samesay.cli.main())
"""


def test_help_lists_the_commands_and_loads_no_runtime():
    code = "import sys, samesay.cli; samesay.cli.main(['--help']); print(*sys.modules, file=sys.stderr)"
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    assert all(f"\n  {name} " in done.stdout for name in ("score", "explain", "evaluate"))
    assert not {"numpy", "numba", "onnxruntime", "tokenizers", "torch", "fastapi"} & set(done.stderr.split())


def test_version(samesay_command):
    assert samesay_command("--version").out == f"samesay {__version__}\n"


def test_mistyped_commands_and_options_get_a_suggestion(samesay_command, toy):
    for arguments, meant in ((["scor"], "'score'"), (["score", "a", "--jsno"], "--json")):
        done = samesay_command(*arguments)
        assert (done.status, done.out) == (2, "")
        assert meant in done.err


def test_model_options_reach_the_loader(samesay_command, toy):
    samesay_command("score", "a", "b")
    samesay_command(
        "score", "--model=accurate", "a", "--method", "paper", "b", "--precision", "fp32", "--threads", 3
    )
    assert toy.loads == [
        {"model": "fast", "method": None, "precision": None, "threads": None, "device": "cpu"},
        {"model": "accurate", "method": "paper", "precision": "fp32", "threads": 3, "device": "cpu"},
    ]


@pytest.mark.parametrize(
    ("error", "status", "message"),
    [
        (ModelError("No such \x1b[2Jmodel."), 1, "Error: No such \ufffd[2Jmodel.\n"),
        (OSError(28, "No space left on device", "a.csv"), 1, "Error: a.csv: No space left on device.\n"),
        (KeyboardInterrupt(), 130, "Interrupted.\n"),
        (KeyError("x"), 1, "Error: Unexpected KeyError: 'x'. Set SAMESAY_TRACEBACK=1 to see where.\n"),
    ],
)
def test_failures_are_messages(samesay_command, monkeypatch, error, status, message):
    def load(*name, **options):
        raise error

    monkeypatch.setattr("samesay.models.load", load)
    done = samesay_command("score", "a", "b")
    assert (done.status, done.out, done.err) == (status, "", message)


@pytest.mark.skipif(os.name == "nt", reason="a POSIX locale")
def test_an_ascii_locale_garbles_no_argument_file_or_result(tmp_path):
    (tmp_path / "문장.csv").write_bytes("가,나\n똠양꿍 주문,똠양꿍 주문\n".encode("cp949"))
    done = subprocess.run(
        [sys.executable, "-c", WITH_TOY, "score", "--pairs", "문장.csv", "--left", "가", "--json"],
        env=os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"},
        cwd=tmp_path,
        capture_output=True,
        check=True,
    )
    assert json.loads(done.stdout.decode()) == [{"가": "똠양꿍 주문", "나": "똠양꿍 주문", "score": 1}]


def test_a_closed_pipe_ends_the_command_quietly():
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([sys.executable, "-c", WITH_TOY, "score", "--pairs", "-"], **pipes) as process:
        process.stdout.close()
        process.stdin.write(b"a cat\ta dog\n")
        process.stdin.close()
        assert process.stderr.read() == b""
        assert process.wait() != 0
