"""Mixed requests, with bad ones and dropped connections: each answer is checked, and memory is watched.

Then small requests are timed beside large jobs, and those jobs are abandoned.

python benchmarks/server/soak.py
"""

import argparse
import asyncio
import random
import tempfile
from collections import Counter
from functools import cache
from pathlib import Path

import numpy as np
import psutil
import uvloop
from contention import contend
from harness import connect, read_pairs, request, samesay_server

import samesay
from samesay.server import limits

CLIENTS = 32
TEXTS = 400
UPGRADE = "Connection: Upgrade\r\nUpgrade: h2c\r\n"

BAD = [
    (request("/v1/score", b'{"left": "cut sh'), 400),
    (request("/v1/score", b"\xff\xfe\xfd"), 400),
    (request("/v1/score", b"[" * 100_000), 400),
    (request("/v1/score", {"left": ["one"], "right": []}), 422),
    (request("/v1/score", {"left": "a" * 50_001, "right": "b"}), 422),
    (request("/v1/score", {"left": "a", "right": "b", "model": "accurate"}), 404),
    (request("/v1/cluster", {"texts": ["a", "b"], "clusters": 3}), 422),
    (request("/v1/embeddings", {"input": [[9906, 1917]]}), 400),
    (request("/v2/rerank", {"query": "a", "documents": []}), 400),
    (request("/embed", {"inputs": ""}), 400),
    (request("/nowhere", {}), 404),
    (request("/v1/score", {"left": "a", "right": "b"}, "Origin: https://elsewhere.example\r\n"), 403),
]


class Traffic:
    """Good requests, each with a test of its answer that the library has worked out apart from the server."""

    def __init__(self, texts):
        self.texts, self.random = texts, random.Random(0)
        self.model = samesay.load("fast")
        self.prepared, self.vectors = self.model.prepare(texts), self.model.encode(texts)
        self.queries, self.passages = (self.model.prepare(texts, role=role) for role in ("query", "passage"))
        self.index = samesay.Index.build(texts, self.model)
        self.hits = cache(lambda at: [hit.position for hit in self.index.search(texts[at], 3)])

    def good(self):
        first, *others = self.random.sample(range(len(self.texts)), 4)
        query, texts = self.texts[first], [self.texts[at] for at in others]
        scores = self.model.compare(self.prepared, self.prepared, [first] * 3, others).tolist()
        relevance = self.model.compare_directed(self.queries, self.passages, [first] * 3, others).tolist()
        pair, vector = {"left": query, "right": texts[0]}, self.vectors[first]

        def ranked(answer):
            return sorted((hit["index"], hit["relevance_score"]) for hit in answer["results"]) == [
                *enumerate(relevance)
            ]

        def embedded(answer):
            return np.array_equal(answer["data"][0]["embedding"], vector)

        def found(answer):
            return [hit["position"] for hit in answer["hits"]] == self.hits(first)

        kinds = [
            (8, "/v1/score", pair, lambda answer: answer["score"] == scores[0]),
            (1, "/v1/explain", pair, lambda answer: (answer["left"], answer["score"]) == (query, scores[0])),
            (1, "/similarity", {"inputs": {"source_sentence": query, "sentences": texts}}, scores.__eq__),
            (0.5, "/v2/rerank", {"query": query, "documents": texts}, ranked),
            (0.5, "/v1/rerank", {"query": query, "documents": texts}, ranked),
            (2, "/embed", {"inputs": query}, lambda answer: np.array_equal(answer[0], vector)),
            (2, "/v1/embeddings", {"input": query}, embedded),
            (1, "/v1/search", {"query": query, "k": 3}, found),
            (0.5, "/v1/dedupe", {"texts": [query, query]}, lambda answer: answer["kept"] == [0]),
        ]
        ((_, path, body, is_right),) = self.random.choices(kinds, [kind[0] for kind in kinds])
        return request(path, body, UPGRADE if self.random.random() < 0.05 else ""), is_right

    async def drop(self, port):
        """Hang up in the middle of the body, or before the answer; now and then on a long job."""
        long = request("/v1/dedupe", {"texts": self.texts})
        message = long if self.random.random() < 0.02 else self.good()[0]
        async with connect(port) as connection:
            connection.writer.write(message[: self.random.choice([len(message), len(message) - 9])])
            await asyncio.sleep(self.random.random() / 100)


async def soak(port, process, traffic, total):
    outcomes, memory, numbers = Counter(), {}, iter(range(1, total + 1))

    async def one(connection):
        draw = traffic.random.random()
        if draw < 0.1:
            await traffic.drop(port)
            return "dropped"
        if draw < 0.11:
            async with connect(port) as other:
                status, _ = await other.ask(request("/v1/score", b"", length=limits.MAX_BODY_BYTES + 1))
            return "refused" if status == 413 else f"unexpected {status}"
        if draw < 0.3:
            message, expected = traffic.random.choice(BAD)
            status, _ = await connection.ask(message)
            return "refused" if status == expected else f"unexpected {status}"
        message, is_right = traffic.good()
        status, answer = await connection.ask(message)
        return f"unexpected {status}" if status != 200 else "right" if is_right(answer) else "wrong answer"

    async def client():
        async with connect(port) as connection:
            for number in numbers:
                outcome = await one(connection)
                outcomes[outcome] += 1
                if number % (total // 10) == 0:
                    memory[number] = process.memory_info().rss

    await asyncio.gather(*(client() for _ in range(CLIENTS)))
    async with connect(port) as connection:
        connection.writer.write(b"GET /metrics HTTP/1.0\r\nHost: localhost\r\n\r\n")
        metrics = (await connection.reader.read()).decode().splitlines()
    failures = sum(float(line.split()[-1]) for line in metrics if "_total{" in line and 'status="5' in line)
    print(f"{dict(outcomes)}; 5xx by the server's own count: {failures:.0f}")
    print("Resident MB after each tenth:", *(f"{memory[number] / 1e6:.0f}" for number in sorted(memory)))
    return not failures and set(outcomes) <= {"right", "refused", "dropped"}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--requests", type=int, default=10_000)
    options = parser.parse_args()
    pairs = read_pairs("korsts/sts-dev.tsv") + read_pairs("stsb-en/stsb-en-dev.csv")
    random.Random(0).shuffle(pairs)
    traffic = Traffic(random.Random(0).sample(sorted({left for left, _ in pairs}), TEXTS))
    with tempfile.TemporaryDirectory() as folder:
        traffic.index.save(Path(folder, "texts"))
        with samesay_server("--index", Path(folder, "texts")) as (port, pid):
            passed = uvloop.run(soak(port, psutil.Process(pid), traffic, options.requests))
            passed &= uvloop.run(contend(port, psutil.Process(pid), pairs))
    raise SystemExit(not passed)


if __name__ == "__main__":
    main()
