"""Each feature as a user of each interface would call it.

`python` does the work. `command` gives the arguments of one run of `samesay`, having written its files.
`http` gives each request's path and body: several where the server limits a request.
"""

import csv
from dataclasses import dataclass
from pathlib import Path

import samesay

EXAMPLES, CLUSTERS, HITS = 1_000, 40, 10


@dataclass
class Job:
    texts: list[str]
    examples: list[str]
    labels: list[str]
    folder: Path
    """For the files that a command reads and writes."""

    index: Path

    @property
    def pairs(self):
        """Each text is in one pair. The smallest job has two texts, or four where they must be rated."""
        return self.texts[::2], self.texts[1::2]

    @property
    def ratings(self):
        """Time does not depend on their values."""
        return [at % 6 for at in range(len(self.texts) // 2)]

    def file(self, name, **columns):
        with (path := self.folder / f"{name}.csv").open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows([list(columns), *zip(*columns.values(), strict=True)])
        return path

    def text_file(self):
        return self.file("texts", text=self.texts)

    def pair_file(self, **more):
        return self.file("pairs", sentence1=self.pairs[0], sentence2=self.pairs[1], **more)

    @property
    def out(self):
        return "--out", self.folder / "out.csv"


def in_parts(texts, size):
    return [texts[start : start + size] for start in range(0, len(texts), size)]


def server_limits():
    from samesay.server import limits

    return limits


class Feature:
    fewest_texts = 1
    largest = {}  # noqa: RUF012
    """The largest size for each interface that has one."""

    def load(self, model, job):
        """What `python` is handed, ready before the clock starts."""
        return samesay.load(model)

    def serve(self, job):
        """More options for `samesay serve`."""
        return []


class Score(Feature):
    fewest_texts = 2

    def python(self, model, job):
        model.score(*job.pairs)

    def command(self, job):
        one = len(job.texts) == 2
        return ["score", "--", *job.texts] if one else ["score", "--pairs", job.pair_file(), *job.out]

    def http(self, job):
        return [("/v1/score", {"left": job.pairs[0], "right": job.pairs[1]})]


class Matrix(Feature):
    largest = {"python": 1_000}  # noqa: RUF012

    def python(self, model, job):
        model.matrix(job.texts)


class Explain(Feature):
    fewest_texts = 2
    largest = {"python": 10_000, "command": 1, "http": 1_000}  # noqa: RUF012

    def python(self, model, job):
        list(map(model.explain, *job.pairs))

    def command(self, job):
        return ["explain", "--", *job.texts]

    def http(self, job):
        return [
            ("/v1/explain", {"left": left, "right": right}) for left, right in zip(*job.pairs, strict=True)
        ]


class Encode(Feature):
    def python(self, model, job):
        model.encode(job.texts)

    def http(self, job):
        parts = in_parts(job.texts, server_limits().MAX_VECTORS)
        return [("/v1/embeddings", {"input": part, "encoding_format": "base64"}) for part in parts]


class Evaluate(Feature):
    fewest_texts = 4

    def python(self, model, job):
        from samesay.evaluation import evaluate

        evaluate(*job.pairs, job.ratings, model)

    def command(self, job):
        return ["evaluate", job.pair_file(score=job.ratings)]


class Index(Feature):
    def python(self, model, job):
        samesay.Index.build(job.texts, model).save(job.folder / "index")

    def command(self, job):
        return ["index", job.text_file(), "--out", job.folder / "index"]


class Dedupe(Feature):
    def python(self, model, job):
        samesay.dedupe(job.texts, model)

    def command(self, job):
        return ["dedupe", job.text_file(), *job.out]

    def http(self, job):
        return [("/v1/dedupe", {"texts": job.texts})]


class Cluster(Feature):
    def python(self, model, job):
        samesay.cluster(job.texts, model=model)

    def command(self, job):
        return ["cluster", job.text_file(), *job.out]

    def http(self, job):
        return [("/v1/cluster", {"texts": job.texts})]


class ClusterByCount(Feature):
    """The other interfaces add to it what they add to `Cluster`."""

    def python(self, model, job):
        samesay.cluster(job.texts, min(CLUSTERS, len(job.texts)), model=model)


class Classify(Feature):
    def python(self, model, job):
        samesay.classify(job.texts, job.examples, job.labels, model)

    def command(self, job):
        examples = job.file("examples", text=job.examples, label=job.labels)
        return ["classify", job.text_file(), "--examples", examples, *job.out]

    def http(self, job):
        return [("/v1/classify", {"texts": job.texts, "examples": job.examples, "labels": job.labels})]


class Search(Feature):
    def load(self, model, job):
        return samesay.Index.load(job.index, model)

    def serve(self, job):
        return ["--index", job.index]

    def python(self, index, job):
        index.search(job.texts, HITS)

    def command(self, job):
        asked = ["--", *job.texts] if len(job.texts) == 1 else ["--queries", job.text_file(), *job.out]
        return ["search", job.index, "-k", HITS, *asked]

    def http(self, job):
        parts = in_parts(job.texts, server_limits().MAX_HITS // HITS)
        return [("/v1/search", {"query": part, "k": HITS}) for part in parts]


FEATURES = {
    "score": Score(),
    "matrix": Matrix(),
    "explain": Explain(),
    "encode": Encode(),
    "evaluate": Evaluate(),
    "index": Index(),
    "dedupe": Dedupe(),
    "cluster": Cluster(),
    "cluster-40": ClusterByCount(),
    "classify": Classify(),
    "search": Search(),
}
