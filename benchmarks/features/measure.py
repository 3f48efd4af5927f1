"""One measurement, in a process of its own so that its peak memory is its own. run.py calls this.

python benchmarks/features/measure.py TEXTS MODEL FEATURE INTERFACE SIZE INDEX {keep,drop}

`keep` moves the index that was built to INDEX, where a search reads it.
"""

import json
import resource
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import inputs
from features import EXAMPLES, FEATURES, Job

sys.path.insert(0, str(Path(__file__).parents[1] / "server"))

WARM_UP_TEXTS = 100
# The smallest size is the median of this many jobs, each on other texts.
REPEATS = 3


@contextmanager
def python(feature, model, warm_up):
    """Like the next two, yields a function that sets a job up and returns the work to be timed."""
    loaded = feature.load(model, warm_up)
    feature.python(loaded, warm_up)
    yield lambda job: lambda: feature.python(loaded, job)


@contextmanager
def command(feature, model, warm_up):
    def set_up(job):
        name, *rest = map(str, feature.command(job))
        line = [sys.executable, "-m", "samesay", name, "--model", model, *rest]

        def work():
            if (done := subprocess.run(line, capture_output=True, text=True)).returncode:
                raise SystemExit(done.stderr)

        return work

    yield set_up


@contextmanager
def http(feature, model, warm_up):
    import httpx
    from harness import HOST, samesay_server

    with (
        samesay_server("--model", model, *map(str, feature.serve(warm_up))) as (port, _),
        httpx.Client(base_url=f"http://{HOST}:{port}", timeout=None, trust_env=False) as client,
    ):

        def send(requests):
            for path, body in requests:
                if not (answer := client.post(path, json=body)).is_success:
                    raise SystemExit(answer.text)
                answer.json()

        def set_up(job):
            requests = feature.http(job)
            return lambda: send(requests)

        send(feature.http(warm_up))
        yield set_up


def measure(drawn, model, name, interface, size, index, folder):
    feature = FEATURES[name]
    count = max(size, feature.fewest_texts)
    first, repeats = inputs.LARGEST * (name == "search"), REPEATS if size == 1 else 1
    texts, _ = inputs.read(drawn, first, count * repeats)
    examples, labels = inputs.read(drawn, 2 * inputs.LARGEST - EXAMPLES, EXAMPLES)
    some = slice(WARM_UP_TEXTS)
    warm_up = Job(examples[some], examples[some], labels[some], folder, index)

    times = []
    with {"python": python, "command": command, "http": http}[interface](feature, model, warm_up) as set_up:
        for at in range(0, len(texts), count):
            work = set_up(replace(warm_up, texts=texts[at : at + count], examples=examples, labels=labels))
            start = time.perf_counter()
            work()
            times.append(time.perf_counter() - start)
    peak = resource.getrusage(resource.RUSAGE_SELF if interface == "python" else resource.RUSAGE_CHILDREN)
    return {
        "seconds": statistics.median(times),
        "bytes": peak.ru_maxrss * (1 if sys.platform == "darwin" else 1024),
    }


if __name__ == "__main__":
    drawn, model, name, interface, size, index, keep = sys.argv[1:]
    with tempfile.TemporaryDirectory() as folder:
        print(json.dumps(measure(Path(drawn), model, name, interface, int(size), Path(index), Path(folder))))
        if keep == "keep":
            shutil.move(Path(folder) / "index", index)
