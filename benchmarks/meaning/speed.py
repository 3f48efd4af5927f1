"""samesay against sentence-transformers on the same encoder, from strings to scores, in one run."""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[2] / "recipes" / "meaning"))
from corpora import klue, korsts, stsb

import samesay
from samesay.evaluation.metrics import spearman
from samesay.files.table import Table
from samesay.files.writing import write_table
from samesay.meaning.loading import find_model

ONE_PAIR = ["환불 되나요?", "환불받고 싶어요"]
PEER_SCRIPT = """import sys; from sentence_transformers import SentenceTransformer
model = SentenceTransformer(sys.argv[1], device="cpu"); vectors = model.encode(sys.argv[2:])
print(model.similarity(vectors[0], vectors[1]))"""


def sides(pairs):
    return [pair.left for pair in pairs], [pair.right for pair in pairs]


def peer(options, backend, sets, batches):
    job = {
        "folder": str(find_model(options.model).spec.weights.parent),
        "backend": backend,
        "work": str(options.work / f"{options.model} {backend}".replace(" ", "-")),
        "warm": sides(korsts("train")[::40])[0],
        "sets": {name: sides(pairs) for name, pairs in sets.items()},
        "batches": batches,
    }
    python = sys.executable if backend in ("defaults", "bf16", "cuda fp16") else options.backends_python
    script = Path(__file__).with_name("peer.py")
    done = subprocess.run([python, script], input=json.dumps(job), capture_output=True, text=True)
    if done.returncode:
        sys.exit(done.stderr)
    return json.loads(done.stdout.splitlines()[-1])


def tune(options):
    """The peer's rate with each backend and batch size, on dev."""
    dev = korsts("dev")[:: options.stride]
    for backend in options.backends:
        for result in peer(options, backend, {"dev": dev}, options.batches):
            print(
                f"{backend}, batch {result['batch']}: {len(dev) / result['seconds']:.0f} pairs/s", flush=True
            )


def process(*command):
    """Seconds and peak megabytes of a whole process."""
    start = time.perf_counter()
    child = subprocess.Popen(
        [sys.executable, *map(str, command)], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    )
    _, status, usage = os.wait4(child.pid, 0)
    if status:
        sys.exit(f"{command} failed")
    return time.perf_counter() - start, usage.ru_maxrss / 1024


def startup(options):
    folder = find_model(options.model).spec.weights.parent
    commands = {
        "samesay": ["-m", "samesay", "score", *ONE_PAIR, "--model", options.model],
        "peer": ["-c", PEER_SCRIPT, folder, *ONE_PAIR],
    }
    for name, command in commands.items():
        seconds, megabytes = sorted(process(*command) for _ in range(3))[1]
        print(f"one pair, {name}: {seconds:.2f} s, {megabytes:.0f} MB", flush=True)


def compare(options):
    sets = {"KorSTS": korsts("test"), "KLUE": klue("test"), "STS-B": stsb("test")}
    sets = {name: sets[name] for name in options.sets}
    runs = [("defaults", [32]), *((backend, options.batches) for backend in options.backends)]
    if options.device == "cuda":
        runs = [("cuda fp16", options.batches)]
    model = samesay.load(options.model, device=options.device)
    model.score(*sides(korsts("dev")[:100]))

    def report(who, name, seconds, scores):
        agreement = 100 * spearman(scores, [pair.rating for pair in sets[name]])
        print(f"{name}, {who}: {len(sets[name]) / seconds:.1f} pairs/s, Spearman {agreement:.2f}", flush=True)

    for backend, batches in runs:
        for result in peer(options, backend, sets, batches):
            report(
                f"peer {backend}, batch {result['batch']}", result["set"], result["seconds"], result["scores"]
            )
    for name, pairs in sets.items():
        timings = []
        for _ in range(3):
            start = time.perf_counter()
            scores = model.score(*sides(pairs))
            timings.append(time.perf_counter() - start)
        report("samesay", name, sorted(timings)[1], scores)
        with tempfile.TemporaryDirectory() as folder:
            write_table(
                file := Path(folder, "pairs.csv"),
                Table.from_columns(dict(zip("ab", sides(pairs), strict=True))),
            )
            settings = ["--model", options.model, "--device", options.device]
            seconds, _ = process("-m", "samesay", "score", "--pairs", file, *settings)
        print(f"{name}, samesay score --pairs, whole process: {len(pairs) / seconds:.1f} pairs/s", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("step", choices=["tune", "compare", "startup"])
    parser.add_argument("--model", default="fast")
    parser.add_argument("--device", choices=["cpu", "cuda"], default="cpu", help="for compare")
    parser.add_argument("--backends", nargs="*", default=["bf16", "onnx int8", "openvino", "openvino int8"])
    parser.add_argument("--batches", nargs="+", type=int, default=[8, 16, 32, 64])
    parser.add_argument("--sets", nargs="+", default=["KorSTS", "KLUE", "STS-B"])
    parser.add_argument("--stride", type=int, default=4, help="tune on every Nth dev pair")
    parser.add_argument(
        "--backends-python", default=sys.executable, help="one that has the ONNX and OpenVINO extras"
    )
    parser.add_argument("--work", type=Path, default=Path(tempfile.gettempdir(), "samesay-peer-exports"))
    options = parser.parse_args()
    {"tune": tune, "compare": compare, "startup": startup}[options.step](options)


if __name__ == "__main__":
    main()
