"""samesay against sentence-transformers, from strings to scores, in one run."""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from itertools import product
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[2] / "recipes" / "meaning"))
from corpora import column, klue, korsts, stsb
from huggingface_hub import snapshot_download

import samesay
from samesay.encoders.table import VECTORS
from samesay.encoders.weights import Weights
from samesay.evaluation.metrics import spearman
from samesay.files.table import Table
from samesay.files.writing import write_table
from samesay.meaning.loading import find_model

MINILM, MPNET = (
    f"sentence-transformers/paraphrase-multilingual-{name}-v2" for name in ("MiniLM-L12", "mpnet-base")
)
ONE_PAIR = ["환불 되나요?", "환불받고 싶어요"]
PEER_SCRIPT = """import sys; from sentence_transformers import SentenceTransformer
model = SentenceTransformer(sys.argv[1], device="cpu"); vectors = model.encode(sys.argv[2:])
print(model.similarity(vectors[0], vectors[1]))"""


def sides(pairs):
    return [pair.left for pair in pairs], [pair.right for pair in pairs]


def peer_folder(options):
    """samesay downloads only the files that it reads, and the peer needs more."""
    name = MPNET if options.models == ["accurate"] else MINILM
    return Path(snapshot_download(name, allow_patterns=["*.json", "*.model", "model.safetensors"]))


def peer(options, backend, sets, batches):
    folder = peer_folder(options)
    job = {
        "folder": str(folder),
        "backend": backend,
        "work": str(options.work / f"{folder.name} {backend}".replace(" ", "-")),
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


def process(*command, **environment):
    """Seconds and peak megabytes of a whole process."""
    start = time.perf_counter()
    child = subprocess.Popen(
        [sys.executable, *map(str, command)],
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        env=os.environ | environment,
    )
    _, status, usage = os.wait4(child.pid, 0)
    if status:
        sys.exit(f"{command} failed")
    return time.perf_counter() - start, usage.ru_maxrss / 1024


def startup(options):
    """The first run has empty caches, and the rest is the median of three."""
    commands = {name: ["-m", "samesay", "score", *ONE_PAIR, "--model", name] for name in options.models}
    for name, command in (commands | {"peer": ["-c", PEER_SCRIPT, peer_folder(options), *ONE_PAIR]}).items():
        with tempfile.TemporaryDirectory() as empty:
            first, *later = (process(*command, SAMESAY_CACHE=empty, NUMBA_CACHE_DIR=empty) for _ in range(4))
        seconds, megabytes = sorted(later)[1]
        print(f"one pair, {name}: {seconds:.2f} s, {megabytes:.0f} MB; first {first[0]:.2f} s", flush=True)


def timed(work, *arguments):
    start = time.perf_counter()
    result = work(*arguments)
    return time.perf_counter() - start, result


def first_sight(name, device, pairs):
    """In a process of its own, since samesay remembers the words that it has read."""
    model = samesay.load(name, device=device)
    model.score(*sides(korsts("train")[::40] + stsb("train")[::40]))
    return timed(model.score, *sides(pairs))


def compare(options):
    sets = {"KorSTS": korsts("test"), "KLUE": klue("test"), "STS-B": stsb("test")}
    sets = {name: sets[name] for name in options.sets}
    runs = [("defaults", [32]), *((backend, options.batches) for backend in options.backends)]
    if options.device == "cuda":
        runs = [("cuda fp16", options.batches)]

    def report(who, name, seconds, scores):
        agreement = 100 * spearman(scores, [pair.rating for pair in sets[name]])
        print(f"{name}, {who}: {len(sets[name]) / seconds:.1f} pairs/s, Spearman {agreement:.2f}", flush=True)

    for backend, batches in runs:
        for result in peer(options, backend, sets, batches):
            report(
                f"peer {backend}, batch {result['batch']}", result["set"], result["seconds"], result["scores"]
            )
    for model, (name, pairs) in product(options.models, sets.items()):
        with ProcessPoolExecutor(1, max_tasks_per_child=1) as pool:
            passes = [pool.submit(first_sight, model, options.device, pairs).result() for _ in range(3)]
        report(model, name, *sorted(passes, key=lambda one: one[0])[1])
        with tempfile.TemporaryDirectory() as folder:
            write_table(
                file := Path(folder, "pairs.csv"),
                Table.from_columns(dict(zip("ab", sides(pairs), strict=True))),
            )
            settings = ["--model", model, "--device", options.device]
            seconds, _ = process("-m", "samesay", "score", "--pairs", file, *settings)
        print(
            f"{name}, {model}, score --pairs, whole process: {len(pairs) / seconds:.1f} pairs/s", flush=True
        )


def table(options):
    """`instant.encode` beside model2vec, which is given the same table and tokenizer."""
    from model2vec import StaticModel
    from tokenizers import Tokenizer

    spec = find_model("instant").spec
    models = {
        "instant": samesay.load("instant"),
        "model2vec": StaticModel(
            Weights(spec.weights)[VECTORS], Tokenizer.from_file(str(spec.tokenizer)), normalize=True
        ),
    }
    corpora = {"Korean reviews": "nsmc/reviews.tsv.gz", "English posts": "sentiment140/train.tsv.gz"}
    for (corpus, file), (name, model) in product(corpora.items(), models.items()):
        texts = column(file, "text")[:50_000]
        model.encode(texts[-100:])
        print(f"{corpus}, {name}: {len(texts) / timed(model.encode, texts)[0]:.0f} texts/s", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("step", choices=["tune", "compare", "startup", "table"])
    parser.add_argument("--models", nargs="+", default=["fast", "instant"], help="or accurate alone")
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
    {"tune": tune, "compare": compare, "startup": startup, "table": table}[options.step](options)


if __name__ == "__main__":
    main()
